% The textbook's batch rule on a tiny set, with a row of ones joined on.
P = [0 0 1 1; 0 1 0 1]; T = [0 1 1 0]; W1 = reshape(sin((1:12).^2), 4, 3); W2 = cos((1:5).^2);
tic
for epoch = 1:30000
    X = [P; ones(1, size(P,2))];
    H = [1./(1 + exp(-W1*X)); ones(1,4)];
    Y = 1./(1 + exp(-W2*H));
    E = T - Y; err(epoch) = sum(sum(E.^2))/2;
    if err(epoch) < 1e-9, break, end
    D2 = E.*Y.*(1 - Y);
    D1 = (W2(:,1:end-1)'*D2).*H(1:end-1,:).*(1 - H(1:end-1,:));
    W2 = W2 + 0.5*D2*H'; W1 = W1 + 0.5*D1*X';
end
fprintf('seconds %.6f check %.6g\n', toc, err(end));
