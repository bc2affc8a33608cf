function [net, X] = random_network()
% A network of a random family, with random sizes, functions and weights, and a sequence of inputs that fits it.
pick = @(choices) choices{randi(numel(choices))};
P = rand(randi(3), 12) * 10;
P(end + 1, :) = pick({7, rand(1, 12), [NaN rand(1, 11)]});
known = P;
known(isnan(P)) = 0.5;
T = rand(randi(2), 12);
classes = ind2vec(1 + mod(1:12, 3));
X = con2seq(known);
hidden = randi(3, 1, randi(2));
transfer = pick({'tansig', 'logsig', 'poslin', 'satlins', 'radbas', 'softmax', 'tribas', 'elliotsig', 'hardlims'});
switch randi(11)
    case 1, net = newff(P, T, hidden, {transfer});
    case 2, net = newcf(known, T, hidden, {transfer}, 'trainrp', 'learngd', 'sse', {'mapstd', 'processpca'}, {'mapstd'});
    case 3, net = configure(patternnet(hidden), known, classes);
    case 4, net = newrbe(known, T, 2);
    case 5, net = newgrnn(known, T);
    case 6, net = configure(selforgmap([2 2]), known);
    case 7, net = configure(lvqnet(4), known, classes);
    case 8, net = newelm(known, T, hidden, {transfer});
    case 9, net = configure(distdelaynet({[0 2], 1:2}, 2), known, T);
    case 10, net = closeloop(configure(narxnet(0:1, 1:2, hidden), [X; con2seq(T)], con2seq(T)));
    case 11, net = setwb(newlin(known, T, [0 3], 0.2), rand(size(T, 1) * (2 * size(P, 1) + 1), 1));
end
net.trainParam.epochs = randi(100);
net.layers{1}.userdata = {rand, 'note'};
end
