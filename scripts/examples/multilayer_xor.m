% A hidden layer learns XOR. In the workbench, F4 replays how the boundary bends.
P = [0 0 1 1; 0 1 0 1];
T = [0 1 1 0];
net = newff(minmax(P), [4 1], {'tansig', 'purelin'});
net = train(net, P, T);
fprintf('outputs: %d %d %d %d\n', abs(round(sim(net, P))));
