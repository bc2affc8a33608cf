% A linear neuron learns AND at the rate that maxlinlr advises.
P = [0 0 1 1; 0 1 0 1];
T = [0 0 0 1];
rate = maxlinlr(P, 'bias');
net = newlin(minmax(P), 1, 0, rate);
net.trainParam.epochs = 200;
[net, tr] = train(net, P, T);
fprintf('rate %.4f, W = [%.2f %.2f], b = %.2f\n', rate, net.IW{1}, net.b{1});
plotperform(tr)
