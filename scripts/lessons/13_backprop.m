% title: Backpropagation by hand || 手算反向传播
% reading: Goes with the chapter, 2.3. || 对应教材 2.3 节。

%% Forwards || 前向计算
% en: Take one input, two logsig neurons and a linear output. First run the sample forwards, and keep each
% en: layer's answer. The aim is to lower the squared error e^2.
% zh: 取一个输入、两个 logsig 神经元和一个线性输出。先把样本向前算一遍，并保存每一层的输出。我们的目标是减小误差的平方 e^2。
W1 = [0.4; -0.3];  b1 = [0.1; 0.2];
W2 = [0.5 -0.6];   b2 = 0.3;
p = 1;  t = 1.5;
a1 = logsig(W1*p + b1);
e = t - (W2*a1 + b2)
% claim: e > 1

%% Backwards || 反向传播
% en: A sensitivity s says how e^2 changes with a neuron's n. At the output it is -2e. It goes back through
% en: the same weights, times the slope of logsig, which is a*(1-a). That is the chain rule.
% zh: 敏感度 s 表示 e^2 随某个神经元的 n 变化的快慢。输出层的敏感度是 -2e。它沿原来的权值传回去，再乘以 logsig 的斜率 a*(1-a)。这就是链式法则。
s2 = -2 * e;
s1 = a1 .* (1 - a1) .* (W2' * s2)
% claim: abs(s1(1) - ((t - W2*logsig(W1*p + b1 + [1e-7; 0]) - b2)^2 - e^2) / 1e-7) < 1e-5

%% The step || 更新一步
% en: A weight's slope is its neuron's s times its own input. Step against the slope, at the rate 0.1,
% en: and the error shrinks.
% zh: 某个权值的梯度，等于所在神经元的 s 乘以该权值的输入。以 0.1 的学习率沿梯度的反方向走一步，误差就变小了。
V1 = W1 - 0.1 * s1 * p';   c1 = b1 - 0.1 * s1;
V2 = W2 - 0.1 * s2 * a1';  c2 = b2 - 0.1 * s2;
after = t - (V2*logsig(V1*p + c1) + c2)
% claim: abs(after) < abs(e)

%% The toolbox agrees || 与工具箱核对
% en: Give a network the same start and let traingd make one epoch at the rate 0.1. Its weights are ours,
% en: to rounding.
% zh: 给网络同样的初值，让 traingd 以 0.1 的学习率训练一轮。除舍入误差外，它得到的权值与我们手算的完全相同。
net = newff([-2 2], [2 1], {'logsig', 'purelin'}, 'traingd');
net = setwb(net, [b1; W1; b2; W2']);
net.trainParam.lr = 0.1;
net.trainParam.epochs = 1;
gap = norm(getwb(train(net, p, t)) - [c1; V1; c2; V2'])
% claim: gap < 1e-12

%% explain || explain 函数
% en: explain writes out this arithmetic for any sample of any such network. Its s1 is the one that you
% en: computed. Its changes are a tenth of ours, as it shows the step of adapt, whose rate is 0.01
% en: and not our 0.1. F2 enlarges the console.
% zh: explain 可以对这类网络的任意样本列出全部计算过程，其中的 s1 就是你刚才算出的值。它列出的是 adapt 的一步，学习率为 0.01，
% zh: 而不是我们用的 0.1，所以权值的改变量只有我们的十分之一。按 F2 可以放大命令窗口。
explain(net, p, t)

%% Your turn: tansig || 练习：换成 tansig
% en: Suppose that the hidden neurons are tansig, whose slope is 1 - a^2, with the answers h. Put their
% en: sensitivities in s.
% zh: 假设隐含神经元改用 tansig，其斜率为 1 - a^2，输出为 h。请求出它们的敏感度，赋给 s。
h = [0.5; -0.2];
s = [0; 0];
% check: isequal(size(s), [2 1]) && norm(s - [0.75; 0.96] .* W2' * s2) < 1e-3
% hint: Only the slope differs from the second step. || 与第二步相比，只有斜率不同。
% solution: s = (1 - h.^2) .* (W2' * s2)
% mistake: norm(s - h .* (1 - h) .* W2' * s2) < 1e-9
% feedback: That is the slope of logsig. || 这是 logsig 的斜率。
% wrong: s = h .* (1 - h) .* (W2' * s2)

%% Your turn: check a slope || 练习：验证梯度
% en: F(b) is e^2 for the output bias b. Estimate its slope at b2 from a tiny step, into g. It should equal s2.
% zh: F(b) 是输出层偏置为 b 时的 e^2。请用一个很小的步长估计它在 b2 处的斜率，赋给 g。结果应当等于 s2。
F = @(b) (t - (W2*a1 + b))^2;
g = 0;
% check: abs(g - s2) < 0.02
% hint: The rise divided by the step, with a step of 1e-6. || 用函数的增量除以步长，步长取 1e-6。
% solution: g = (F(b2 + 1e-6) - F(b2)) / 1e-6
% mistake: g ~= 0 && abs(g) < 0.1
% feedback: Divide by the step. || 还要除以步长。
% wrong: g = F(b2 + 1e-6) - F(b2)
