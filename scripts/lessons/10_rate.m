% title: newlin and maxlinlr || newlin 与 maxlinlr
% reading: Goes with the chapter, 2.2.2, part 1. || 对应教材 2.2.2 节第 1 部分。

%% The error surface || 误差曲面
% en: For a linear neuron, the error over all choices of W and b is a bowl with one lowest point.
% en: Training walks down it, and the rate is the length of its stride. These are its contours.
% zh: 对线性神经元来说，误差随 W 和 b 的变化是一个只有一个最低点的“碗”。训练就是沿碗壁向下走，学习率就是步幅。图中是它的等高线。
P = [1 2 -1.5];  T = [1.5 2.4 -0.6];
v = -1:0.1:2.5;
contour(v, v, errsurf(P, T, v, v, 'purelin'), 12)
hold on, xlabel W, ylabel b
top = maxlinlr(P, 'bias')
% claim: top > 0.1 && top < 0.2

%% Too slow || 太慢
% en: newlin(ranges, neurons, delays, rate) makes the network; the chapter misprints it as nelin.
% en: With a twentieth of maxlinlr, 12 epochs get only part of the way.
% zh: newlin(输入范围, 神经元数, 延迟, 学习率) 用来创建网络（教材误印为 nelin）。学习率取 maxlinlr 的二十分之一时，12 轮只走了一小段。
% show: functions
slow = walk(P, T, top / 20)
% claim: slow > 0.3

%% Just right || 恰到好处
% en: maxlinlr is 1 over the steepest curvature of the bowl. With it, the same 12 epochs reach the bottom.
% en: Pass 'bias' when the neuron has one.
% zh: maxlinlr 是“碗”最陡方向上曲率的倒数。用它作学习率，同样 12 轮就到达了碗底。神经元带偏置时，要加上参数 'bias'。
good = walk(P, T, top)
% claim: good < 0.001

%% Unstable || 不稳定
% en: Beyond twice maxlinlr, each step jumps across the bowl and lands higher than it began. The error grows
% en: without end.
% zh: 学习率超过 maxlinlr 的两倍后，每一步都会越过碗底，落到比原来更高的地方，误差越来越大。
wild = walk(P, T, 2.1 * top)
% claim: wild > mse(T)

%% Your turn: larger inputs || 练习：输入变大之后
% en: The inputs Q are ten times as large. Set rate so that it is stable for them, yet not under half
% en: of what maxlinlr advises.
% zh: 输入 Q 是原来的十倍。请设置 rate，使训练对 Q 仍然稳定，并且不小于 maxlinlr 建议值的一半。
Q = 10 * P;
rate = top;
% check: rate >= maxlinlr(Q, 'bias') / 2 && rate < 2 * maxlinlr(Q, 'bias')
% hint: Ask maxlinlr again. || 再调用一次 maxlinlr。
% solution: rate = maxlinlr(Q, 'bias')
% mistake: abs(rate - top / 10) < 1e-9
% feedback: The curvature grows with the square of the input: a hundredfold. || 曲率与输入的平方成正比，所以增大了约一百倍。
% wrong: rate = top / 10

%% Your turn: train it || 练习：训练网络
% en: Train net on P and T until its mse is below 0.01.
% zh: 请用 P 和 T 训练 net，使它的 mse 小于 0.01。
net = newlin(minmax(P), 1, 0, top);
clear ans
% check: mse(T - sim(net, P)) < 0.01
% hint: train gives back a new network. || train 返回的是一个新的网络。
% solution: net = train(net, P, T);
% mistake: isa(ans, 'network')
% feedback: The trained network went to ans. Write net = train(...). || 训练好的网络存到 ans 里去了。请写成 net = train(...)。
% wrong: train(net, P, T);

function miss = walk(P, T, rate)
net = newlin(minmax(P), 1, 0, rate);
trail = [0 0];
for epoch = 1:12
  net = adapt(net, P, T);
  trail(end+1, :) = [net.IW{1} net.b{1}];
end
plot(trail(:, 1), trail(:, 2), '.-')
miss = mse(T - sim(net, P));
end
