% title: The sign neuron and its rate || 符号神经元、阈值与学习率
% reading: Goes with the chapter, 2.1.2 and 2.1.3, equations 2-1 to 2-5. || 对应教材 2.1.2、2.1.3 节，式 (2-1) 至 (2-5)。

%% Answers of +1 and -1 || 输出 +1 和 -1
% en: The chapter's neuron (2-1, 2-2) is y = Sgn(w*x + theta): +1 when the sum is at least 0, and -1
% en: otherwise. That function is hardlims, and theta is our bias.
% zh: 教材中的神经元（式 2-1、2-2）是 y = Sgn(w*x + θ)：总和不小于 0 时输出 +1，否则输出 -1。这个函数就是 hardlims，θ 就是偏置。
X = [0 0 1 1; 0 1 0 1];
d = [-1 -1 -1 1];
w = [0.2 -0.1];  b = 0.1;
y = hardlims(w*X + b)
% claim: isequal(y, [1 1 1 1])

%% The threshold as a weight || 把阈值当作权值
% en: Give every sample an extra input that is always 1, and theta is just one more weight (2-4, 2-5).
% en: One rule then trains them all. Some books subtract a threshold instead; it is the bias with its sign changed.
% zh: 给每个样本添加一个恒为 1 的输入，θ 就成了一个普通的权值（式 2-4、2-5），一条规则就能训练全部参数。有的书写成“减去阈值”，那只是偏置的相反数。
same = hardlims([b w] * [1 1 1 1; X])
% claim: isequal(same, y)

%% The learning rate || 学习率
% en: Equation 2-3 is w = w + eta*(d - y)*x, where the rate eta, between 0 and 1, sets the size of a step.
% zh: 式 (2-3) 是 w = w + η*(d - y)*x。学习率 η 在 0 和 1 之间，决定每一步的大小。
eta = 0.05;
for k = repmat(1:4, 1, 10)
  e = d(k) - hardlims(w*X(:, k) + b);
  w = w + eta * e * X(:, k)';
  b = b + eta * e;
end
% claim: isequal(hardlims(w*X + b), d)

%% Your turn: one step by hand || 练习：手算一步
% en: The neuron said +1 for x, and should have said -1. With eta = 0.1, put the new weights in v.
% zh: 神经元对 x 输出了 +1，而正确答案是 -1。取 η = 0.1，请把更新后的权值赋给 v。
v = [0.5 0.5];
x = [1; 2];
% check: norm(v - [0.3 0.1]) < 1e-9
% hint: d - y is -1 - 1. || d - y 等于 -1 - 1。
% solution: v = [0.5 0.5] + 0.1 * (-2) * x'
% mistake: norm(v - [0.4 0.3]) < 1e-9
% feedback: With answers of +1 and -1 the error is 2 in size, not 1. || 输出为 ±1 时，误差的大小是 2，不是 1。
% wrong: v = [0.5 0.5] - 0.1 * x'

%% Your turn: recode the targets || 练习：转换目标
% en: Earlier lessons wrote the targets of AND as 0 and 1, like old below. This neuron needs -1 in place
% en: of each 0. Compute that row from old, and put it in s.
% zh: 前面几课用 0 和 1 表示“与”门的目标，即下面的 old。这种神经元需要把其中的 0 换成 -1。请由 old 算出这一行，赋给 s。
old = [0 0 0 1];
s = old;
% check: isequal(s, [-1 -1 -1 1])
% hint: Stretch by 2, then shift. || 先乘以 2，再平移。
% solution: s = 2 * old - 1
% mistake: isequal(s, [1 1 1 1])
% feedback: hardlims(0) is +1, so the zeros must first go below 0. || hardlims(0) 等于 +1，所以要先把 0 变成负数。
% wrong: s = hardlims(old)
