% title: One neuron; the AND gate || 单个神经元与“与”门
% reading: Goes with the article, section 1. || 对应《感知器》一文第 1 节。

%% The task || 任务
% en: An AND gate answers 1 only when both inputs are 1. P lists the four cases and T the answers we want,
% en: the targets. In the plot, o is a target of 0 and + a target of 1.
% zh: “与”门只在两个输入都为 1 时输出 1。P 列出四种情况，T 是期望的输出，称为目标。图中 o 表示目标为 0，+ 表示目标为 1。
P = [0 0 1 1; 0 1 0 1];
T = [0 0 0 1];
plotpv(P, T)

%% A neuron || 神经元
% en: A neuron weighs its inputs and adds a bias: n = W*p + b. Then the step function hardlim gives 1 if
% en: n >= 0, and 0 if not. With these weights two samples come out wrong; the plot marks them X.
% zh: 神经元把输入加权求和，再加上偏置：n = W*p + b。然后由阶跃函数 hardlim 给出输出：n >= 0 时为 1，否则为 0。
% zh: 用下面的权值，有两个样本被分错，图中用 X 标出。
W = [1 1];
b = -0.5;
a = hardlim(W*P + b)
% claim: sum(a ~= T) == 2

%% The boundary || 分界线
% en: The line in the plot is where n = 0. On one side the neuron says 1, on the other 0. A lower bias
% en: asks for more input before it says 1, and now all four are right.
% zh: 图中的直线就是 n = 0 的位置：一侧输出 1，另一侧输出 0。偏置越小，就需要越大的输入才能输出 1。现在四个样本全对了。
b = -1.5;
a = hardlim(W*P + b)
% claim: isequal(a, T)

%% Your turn: OR || 练习：“或”门
% en: OR answers 1 when either input is 1. Change b, or W, until no sample is marked X.
% zh: “或”门只要有一个输入为 1 就输出 1。请修改 b（或 W），直到图中没有 X。
T = [0 1 1 1];
% check: isequal(hardlim(W*P + b), [0 1 1 1])
% hint: One input of 1 must be enough to lift n to 0. || 只有一个输入为 1 时，n 也必须达到 0。
% solution: b = -0.5
% mistake: b >= 0
% feedback: With b >= 0 the neuron says 1 even for (0, 0). || b >= 0 时，输入 (0, 0) 也会输出 1。
% wrong: b = 0

%% Your turn: NOT AND || 练习：“与非”门
% en: Now the opposite of AND. Set W and b so that only (1, 1) gives 0.
% zh: 现在做“与”门的反面。请设置 W 和 b，使得只有 (1, 1) 输出 0。
T = [1 1 1 0];
W = [1 1];  b = -1.5;
% check: isequal(hardlim(W*P + b), [1 1 1 0])
% hint: The same line will do, with its two sides swapped. || 直线不用动，只要把两侧对调。
% solution: W = [-1 -1]; b = 1.5;
% mistake: all(W < 0) && b < 0
% feedback: The weights are right, but the bias must change sign too. || 权值对了，但偏置也要变号。
% wrong: W = -W
