% A radial basis network grows until it fits a curve.
P = -1:0.1:1;
T = sin(4*P) + P.^2;
net = newrb(P, T, 1e-3, 0.4);
x = -1:0.01:1;
plot(P, T, 'o', x, sim(net, x))
legend('samples', 'network', 'Location', 'northwest')
title(sprintf('%d radial neurons', net.layers{1}.size))
fprintf('goal met: %d\n', mse(T - sim(net, P)) < 1e-3);
