% title: XOR: what no line can do || 异或：直线做不到的事
% reading: Goes with the article, section 1, and the chapter, 2.1.2. || 对应《感知器》一文第 1 节和教材 2.1.2 节。

%% Exclusive or || 异或
% en: XOR answers 1 when exactly one input is 1. Each class sits on two opposite corners.
% en: Try any W and b at the prompt: at least one sample stays marked X.
% zh: “异或”在恰好有一个输入为 1 时输出 1。每一类各占一对对角。请在提示符后任意修改 W 和 b：总会至少剩下一个 X。
P = [0 0 1 1; 0 1 0 1];
T = [0 1 1 0];
W = [1 1];  b = -0.5;
% claim: sum(hardlim(W*P + b) ~= T) == 1

%% The rule never rests || 学习永不停止
% en: The perceptron rule stops only when no sample is wrong. Here it goes round in a circle until the
% en: epochs run out. An epoch is one pass over all the samples.
% zh: 感知器规则只有在样本全对时才停止。在这里它只会来回兜圈子，直到用完轮数。把所有样本过一遍，称为一轮（epoch）。
net = newp(minmax(P), 1);
net.trainParam.epochs = 20;
[net, tr] = train(net, P, T);
% claim: tr.num_epochs == 20 && all(tr.perf > 0)

%% Why || 为什么
% en: Whatever the weights, n(0,1) + n(1,0) equals n(0,0) + n(1,1). XOR needs the first two at or above 0 and
% en: the last two below it, which cannot be. Such classes are called not linearly separable.
% zh: 无论权值如何，n(0,1) + n(1,0) 总等于 n(0,0) + n(1,1)。而异或要求前两个不小于 0、后两个小于 0，这不可能。这样的两类称为“线性不可分”。
n = rand(1, 2) * P + rand;
sums = [n(2) + n(3), n(1) + n(4)]
% claim: abs(sums(1) - sums(2)) < 1e-12

%% Your turn: a third input || 练习：添加第三个输入
% en: Compute an extra input from the two, as a row z, so that a plane can part the samples [P; z].
% zh: 请由两个输入算出一个新的输入（行向量 z），使样本 [P; z] 能被一个平面分开。
z = [0 0 0 0];
% check: isequal(size(z), [1 4]) && z(1) + z(4) ~= z(2) + z(3)
% hint: Try the product of the two rows of P, with .* || 试试用 .* 把 P 的两行相乘。
% solution: z = P(1, :) .* P(2, :)
% mistake: numel(z) == 4 && any(z)
% feedback: A weighted sum of the inputs adds nothing; the neuron makes those itself. || 输入的加权和没有带来新信息，神经元自己就会算。
% wrong: z = P(1, :) + P(2, :)

%% Your turn: the other one || 练习：另一个做不到的门
% en: Of the 16 gates with two inputs, only two are beyond one neuron. Set T to the other.
% zh: 两个输入的逻辑门共有 16 种，单个神经元做不到的只有两种。请把 T 设为另一种。
T = [0 1 1 0];
% check: isequal(T, [1 0 0 1])
% hint: It also puts each class on opposite corners. || 它的每一类也各占一对对角。
% solution: T = 1 - T
% mistake: sum(T) ~= 2
% feedback: A single corner can always be cut off by a line. || 单独一个顶点总能用直线切下来。
% wrong: T = [1 0 0 0]
