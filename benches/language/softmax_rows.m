% Softmax regression with samples in rows, a bias column joined on, and a log that grows.
Q = 120; X = reshape(sin((1:5*Q).^2 * 0.21), Q, 5); y = 1 + (X(:,1) > 0) + (X(:,2) > 0.3); W = zeros(6,3); history = [];
tic
for epoch = 1:150
    wrong = 0;
    for q = mod((1:Q)*7, Q) + 1
        x = [1 X(q,:)];
        z = x*W; p = exp(z - max(z)); p = p/sum(p);
        t = zeros(1,3); t(y(q)) = 1;
        [~, guess] = max(p);
        wrong = wrong + (guess ~= y(q));
        W = W + 0.05*x'*(t - p);
    end
    history = [history; epoch wrong];
end
fprintf('seconds %.6f check %.6g\n', toc, norm(W(:)) + history(end,2));
