% title: How w and b move the line || w 和 b 如何移动直线
% reading: Goes with the article, section 1. || 对应《感知器》一文第 1 节。

%% The line w1*p1 + w2*p2 + b = 0 || 直线 w1*p1 + w2*p2 + b = 0
% en: Here are six samples and a first guess. With W = [1 0] only the first input counts, so the line is
% en: upright. The vector W always stands at a right angle to it, and points to the side that answers 1.
% zh: 这里有六个样本和一组初始权值。W = [1 0] 时只有第一个输入起作用，所以直线是竖直的。向量 W 总与直线垂直，并指向输出为 1 的一侧。
P = [-1 0 -1 2 1 2; 0 -1 2 1 2 -0.5];
T = [0 0 0 1 1 1];
W = [1 0];  b = 0;
% claim: sum(hardlim(W*P + b) ~= T) == 1

%% W turns it || W 使直线转动
% en: Give the second input a weight too, and the line turns.
% zh: 给第二个输入也加上权值，直线就转动了。
W = [1 1];

%% b slides it || b 使直线平移
% en: The bias moves the line without turning it. Its distance from the origin is abs(b) / norm(W).
% en: Now it parts the two classes. Press Tab to reach the plot, and + or - nudges a weight.
% zh: 偏置使直线平移，方向不变。直线到原点的距离是 abs(b) / norm(W)。现在它把两类样本分开了。按 Tab 切换到决策图，再按 + 或 - 可以微调权值。
b = -1.25;
distance = abs(b) / norm(W)
% claim: isequal(hardlim(W*P + b), T)

%% Scale does not matter || 同比例缩放没有影响
% en: Multiply W and b by the same positive number. Every n keeps its sign, so the line stays put.
% en: That is why many different weights solve one task.
% zh: 把 W 和 b 同乘一个正数，每个 n 的符号都不变，直线也就原地不动。所以同一个问题可以有许多组不同的权值。
W = 10 * W;  b = 10 * b;
a = hardlim(W*P + b)
% claim: isequal(a, T)

%% Your turn: place a line || 练习：摆放直线
% en: Set W and b so that the line passes through (2, 0) and (0, 1), with the origin on the side of 0.
% zh: 请设置 W 和 b，使直线经过 (2, 0) 和 (0, 1)，并且原点位于输出为 0 的一侧。
W = [1 1];  b = -1;
% check: b < 0 && norm(W*[2 0; 0 1] + b) < 1e-6 * abs(b)
% hint: Both points need n = 0: 2*w1 + b = 0 and w2 + b = 0. || 两个点都要满足 n = 0：2*w1 + b = 0，w2 + b = 0。
% solution: W = [1 2]; b = -2;
% mistake: b ~= 0 && norm(W*[1 0; 0 2] + b) < 1e-6
% feedback: The weights are swapped: a larger weight crosses its axis nearer the origin. || 两个权值放反了：权值越大，直线与该轴的交点离原点越近。
% wrong: W = [2 1]; b = -2;

%% Your turn: swap the sides || 练习：对调两侧
% en: Keep this line where it is, but make every answer the opposite, so that all six are marked X.
% zh: 保持这条直线不动，但让每个输出都反过来，使六个样本全部标上 X。
W = [1 1];  b = -1.25;
% check: norm([W b] / norm(W) + [1 1 -1.25] / sqrt(2)) < 1e-6
% hint: Scale by a negative number. || 同乘一个负数。
% solution: W = -W; b = -b;
% mistake: all(W < 0) && b < 0
% feedback: The line has moved, because b kept its sign. || b 没有变号，所以直线移动了。
% wrong: W = -W
