% title: Radial basis networks || 径向基函数网络
% reading: Goes with the chapter, 2.3: radial basis networks. || 对应教材 2.3 节：径向基函数网络。

%% A neuron with a centre || 有中心的神经元
% en: A radial neuron measures how far the input is from its centre, and answers exp(-n^2): a bump.
% en: It gives 1 at the centre, and one half at the distance called the spread.
% zh: 径向基神经元先计算输入到其中心的距离，再输出 exp(-n^2)，形状像一座小山。在中心处输出为 1；输出降到一半时的距离，称为扩展常数（spread）。
bump = @(x, centre, spread) ...
  radbas(abs(x - centre) * sqrt(log(2)) / spread);
x = -1:0.01:1;
plot(x, bump(x, 0, 0.2), x, bump(x, 0.5, 0.4))
% claim: bump(0, 0, 0.2) == 1 && abs(bump(0.2, 0, 0.2) - 0.5) < 1e-12

%% Adding up bumps || 把小山叠加起来
% en: A linear layer adds the bumps up. newrb adds one neuron at a time, centred on a sample, until the goal
% en: is met; ^ marks the centres. There is no backpropagation. F4 replays the growth.
% zh: 线性层把这些小山加权叠加。newrb 每次以一个样本为中心添加一个神经元，直到误差达到目标；^ 标出了各个中心。整个过程不需要反向传播。按 F4 可以回放。
P = -1:0.1:1;  f = @(x) sin(4*x) + x.^2;
T = f(P);
net = newrb(P, T, 1e-3, 0.4);
neurons = net.layers{1}.size
% claim: neurons < 10 && mse(f(x) - sim(net, x)) < 2e-3

%% Too narrow || 太窄
% en: With a spread well under the gap between samples, each bump serves one sample. It takes about a neuron
% en: for each, and between them the curve falls away.
% zh: 扩展常数远小于样本间距时，每座小山只照顾一个样本。几乎每个样本都需要一个神经元，而且在样本之间曲线会塌下去。
net = newrb(P, T, 1e-3, 0.02);
neurons = net.layers{1}.size
% claim: neurons >= 17 && mse(f(x) - sim(net, x)) > 0.05

%% Too wide || 太宽
% en: Very wide bumps all look alike. Only huge weights of opposite signs can make a wave of them, and a
% en: little noise then has a large effect.
% zh: 小山太宽时，彼此几乎一模一样。只有用正负相间的巨大权值才能拼出波形，这时一点点噪声就会造成很大的影响。
net = newrb(P, T, 1e-3, 5);
largest = max(abs(net.LW{2,1}))
% claim: largest > 1e4

%% Your turn: choose a spread || 练习：选择扩展常数
% en: Make net fit this faster wave, between the samples too: its mse over x must be below 0.01, with no
% en: weight above 100.
% zh: 请让 net 拟合这条变化更快的曲线，样本之间也要准确：在 x 上的 mse 小于 0.01，且权值都不超过 100。
f = @(x) sin(10*x);  T = f(P);
net = newrb(P, T, 1e-3, 0.02);
% check: mse(sin(10*x) - sim(net, x)) < 0.01 && max(abs(net.LW{2,1})) < 100
% hint: Try a spread of one or two gaps between samples. || 试试把扩展常数取为样本间距的一到两倍。
% solution: net = newrb(P, T, 1e-3, 0.15);
% mistake: max(abs(net.LW{2,1})) >= 100
% feedback: The weights are huge, so the spread is too wide. || 权值太大，说明扩展常数太宽了。
% wrong: net = newrb(P, T, 1e-3, 2);

%% Your turn: XOR once more || 练习：再看异或
% en: newrbe puts a neuron on every sample and fits exactly. Use it to make net solve XOR.
% zh: newrbe 在每个样本上放一个神经元，可以精确拟合。请用它创建 net，解决异或问题。
P = [0 0 1 1; 0 1 0 1];  T = [0 1 1 0];
net = newlind(P, T);
% check: norm(sim(net, P) - [0 1 1 0]) < 0.1
% hint: It takes P, T and a spread. || 它的参数是 P、T 和扩展常数。
% solution: net = newrbe(P, T, 0.5);
% mistake: net.numLayers == 1 && ~strcmp(net.layers{1}.transferFcn, 'purelin')
% feedback: A single layer cannot do it, as lesson 6 showed. || 第 6 课已经说明，单层网络做不到。
% wrong: net = train(newp(P, T), P, T);
