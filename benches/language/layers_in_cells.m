% Per-sample backpropagation with the layers kept in cell arrays.
sizes = [3 8 6 2];
X = reshape(sin((1:300).^2 * 0.21), 3, 100);
T = double([X(1,:) > X(2,:); X(3,:) > 0]);
for k = 1:3
    W{k} = reshape(sin((1:sizes(k+1)*(sizes(k)+1)) * k), sizes(k+1), []) / 2;
end
tic
for epoch = 1:150
    total = 0;
    for q = 1:size(X, 2)
        a{1} = X(:, q);
        for k = 1:3
            a{k+1} = tanh(W{k} * [a{k}; 1]);
        end
        e = T(:, q) - a{4};
        total = total + e' * e;
        for k = 3:-1:1
            s = e .* (1 - a{k+1}.^2);
            e = W{k}(:, 1:end-1)' * s;
            W{k} = W{k} + 0.02 * s * [a{k}; 1]';
        end
    end
end
fprintf('seconds %.6f check %.6g\n', toc, total);
