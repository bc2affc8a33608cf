% A self-organising chain: distances, a winner, and a neighbourhood update for each sample.
X = [sin((1:500).^2 * 0.3); cos((1:500).^2 * 0.7)];
W = [linspace(-0.1, 0.1, 20); zeros(1, 20)];
place = 1:20;
tic
for step = 1:40000
    x = X(:, mod(step, 500) + 1);
    D = x - W;
    [~, winner] = min(sum(D.^2));
    pull = exp(-(place - winner).^2 / (0.5 + 20000 / (step + 1000)));
    W = W + 0.05 * D .* pull;
end
fprintf('seconds %.6f check %.6g\n', toc, sum(abs(W(:))));
