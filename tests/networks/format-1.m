% Wrote format-1.mat, which must load for as long as nnlab reads saved networks. Do not write that file again.
P = [1 2 3 4 5 6; 7 7 7 7 7 7; 2 NaN 1 0 4 3];
fit = newff(P, [10 30 20 50 40 60], 3);
fit.userdata = 'kept';
fitted = fit(P);
X = num2cell(sin(1:8));
T = num2cell(cos(1:8));
loop = closeloop(configure(narxnet(0:1, 1:2, 2), [X; T], T));
looped = loop(X);
save('format-1.mat', 'P', 'fit', 'fitted', 'X', 'loop', 'looped');
