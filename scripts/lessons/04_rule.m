% title: The perceptron rule || 感知器学习规则
% reading: Goes with the article, section 3. || 对应《感知器》一文第 3 节。

%% The error of one sample || 一个样本的误差
% en: Show the neuron one sample, and compare: e = t - a. It is 1 if the answer was too low, -1 if too
% en: high, and 0 if right. Sample 2 should give 0 but gives 1.
% zh: 给神经元一个样本，再比较：e = t - a。输出偏低时 e 为 1，偏高时为 -1，正确时为 0。第 2 个样本应输出 0，实际却输出 1。
P = [0 0 1 1; 0 1 0 1];  T = [0 0 0 1];
W = [1 2];  b = -0.5;
p = P(:, 2);
e = T(2) - hardlim(W*p + b)
% claim: e == -1

%% One update || 更新一次
% en: The rule adds the error times the input to W, and the error to b. That moves this sample's n
% en: the right way. Watch the line jump: sample 2 is right now.
% zh: 学习规则是：W 加上“误差乘输入”，b 加上误差。这样该样本的 n 就朝正确的方向移动。请看直线的跳动：第 2 个样本现在分对了。
W = W + e * p';
b = b + e;
% claim: hardlim(W*p + b) == T(2)

%% As a function || 写成函数
% en: Repeat that for each sample in turn. If a line can part the classes, the errors end. F4 replays it.
% zh: 对每个样本轮流重复这一步。只要两类能用直线分开，误差终会消失。按 F4 可以回放。
% show: functions
[W, b] = rule(P, T, 40);
% claim: isequal(hardlim(W*P + b), T)

%% The article's slip || 原文程序的疏漏
% en: The article picks sample mod(i, n), and where that is 0 it takes sample 4. That is right only for
% en: n = 4. With three samples there is no fourth, so it stops with an error. With six, it takes the
% en: fourth twice and never sees the last.
% zh: 原文用 mod(i, n) 选样本，结果为 0 时改取第 4 个。这只在 n = 4 时正确：只有三个样本时，第 4 个并不存在，程序会报错；
% zh: 有六个样本时，第 4 个被取了两次，最后一个却永远轮不到。
k3 = mod(1:6, 3);  k3(k3 == 0) = 4
k6 = mod(1:6, 6);  k6(k6 == 0) = 4
% claim: max(k3) > 3 && ~any(k6 == 6) && sum(k6 == 4) == 2

%% Your turn: mend it || 练习：改正它
% en: Write pick(i, n) so that i = 1, 2, 3, ... goes round 1 to n, for any n.
% zh: 请写出 pick(i, n)，使得对任意 n，当 i = 1, 2, 3, ... 时，结果依次循环取 1 到 n。
pick = @(i, n) min(i, n);
% check: isequal(arrayfun(@(i) pick(i, 3), 1:7), [1 2 3 1 2 3 1]) && isequal(arrayfun(@(i) pick(i, 6), 5:7), [5 6 1])
% hint: mod counts from 0, so take 1 off before it and add 1 after. || mod 从 0 开始计数，所以先减 1，取余之后再加 1。
% solution: pick = @(i, n) mod(i - 1, n) + 1;
% mistake: pick(3, 3) == 0
% feedback: That gives 0 for i = n, and there is no sample 0. || i = n 时结果是 0，可是没有第 0 个样本。
% wrong: pick = @(i, n) mod(i, n);

%% Your turn: learn a new gate || 练习：学会一个新的门
% en: Let rule find W and b for these new targets.
% zh: 请调用 rule，为下面的新目标求出 W 和 b。
T = [1 1 0 1];
% check: isequal(hardlim(W*P + b), [1 1 0 1])
% hint: Call it as before, and keep both outputs. || 像前面那样调用，并保存两个输出。
% solution: [W, b] = rule(P, T, 40)
% mistake: W(1) < 0 && b < 0
% feedback: W is new but b is the old one. Ask for both: [W, b] = ... || W 是新的，b 却还是旧的。请同时取两个输出：[W, b] = ...
% wrong: W = rule(P, T, 40)

function [W, b] = rule(P, T, steps)
W = zeros(1, size(P, 1));  b = 0;
for i = 1:steps
  k = mod(i - 1, size(P, 2)) + 1;
  e = T(k) - hardlim(W*P(:, k) + b);
  W = W + e * P(:, k)';  b = b + e;
end
end
