% newlind solves for a linear filter in one step. Here the target is x(t) + 2 x(t-1) - x(t-2).
x = [1 3 2 5 4 1 0 2 6 3];
before = con2seq(x(1:2));
inputs = con2seq(x(3:end));
targets = con2seq(x(3:end) + 2*x(2:end-1) - x(1:end-2));
net = newlind(inputs, targets, before);
fprintf('weights by delay: %.2f %.2f %.2f\n', net.IW{1});
