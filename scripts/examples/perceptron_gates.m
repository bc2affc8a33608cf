% A hand-written perceptron learns AND, and fails on XOR, which no line can separate.
% Step through it with `nnlab step` to see the line move.
P = [0 0 1 1; 0 1 0 1];

%% AND
T = [0 0 0 1];
[W, b, e] = learn_gate(P, T, 20);
fprintf('AND: W = [%g %g], b = %g, %d wrong\n', W, b, nnz(e));

%% XOR
T = [0 1 1 0];
[W, b, e] = learn_gate(P, T, 20);
fprintf('XOR: still %d wrong after 20 epochs\n', nnz(e));

function [W, b, e] = learn_gate(P, T, epochs)
W = [0.5 -0.5];
b = 0;
for epoch = 1:epochs
    for k = 1:size(P, 2)
        miss = T(k) - (W*P(:, k) + b >= 0);
        W = W + miss * P(:, k)';
        b = b + miss;
    end
    e = T - (W*P + b >= 0);
    if ~any(e), break, end
end
end
