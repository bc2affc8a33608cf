% Asynchronous recall in a Hopfield network: rows, signs and a while loop.
n = 48;
patterns = sign(reshape(sin((1:4*n).^2 * 0.9), n, 4));
W = patterns * patterns' - 4 * eye(n);
right = 0;
tic
for trial = 1:1500
    x = patterns(:, mod(trial, 4) + 1);
    x(mod(trial * (1:6), n) + 1) = 1;
    changed = true;
    while changed
        changed = false;
        for i = 1:n
            s = sign(W(i, :) * x + 0.5);
            if s ~= x(i), x(i) = s; changed = true; end
        end
    end
    right = right + isequal(x, patterns(:, mod(trial, 4) + 1));
end
fprintf('seconds %.6f check %.6g\n', toc, right);
