% title: newlind and adaptive filters || newlind 与自适应滤波
% reading: Goes with the chapter, 2.2.2, part 2. || 对应教材 2.2.2 节第 2 部分。

%% Straight to the bottom || 一步到达碗底
% en: The lowest point of a bowl can be computed, with no training and no rate. newlind does so by least
% en: squares, just as the operator / does.
% zh: “碗”的最低点可以直接算出来，不需要训练，也不需要学习率。newlind 用最小二乘法求解，与运算符 / 的结果相同。
P = [0 1 2 3 4];
T = [1.1 2.9 5.2 6.8 9.1];
net = newlind(P, T);
both = [net.IW{1} net.b{1}; T / [P; 1 1 1 1 1]]
% claim: norm(both(1, :) - both(2, :)) < 1e-10

%% Delays || 延迟
% en: A cell array {...} is a sequence in time. With delays, the neuron also sees earlier inputs. Pi gives
% en: those from before the start, oldest first. Here the target is 2*x(t) - x(t-1), and newlind finds that.
% zh: 元胞数组 {...} 表示时间序列。有了延迟，神经元还能看到先前的输入。Pi 给出序列开始之前的输入，最早的排在最前。
% zh: 这里的目标是 2*x(t) - x(t-1)，newlind 正好找到了它。
X = {2 1 3 5 4};  Pi = {1};
Y = {3 0 5 7 3};
net = newlind(X, Y, Pi);
weights = net.IW{1}
% claim: norm(weights - [2 -1]) < 1e-9

%% An adaptive filter || 自适应滤波器
% en: adapt learns while it runs, one step at a time. This filter predicts a wave from its last four values.
% en: When the wave changes halfway, the error jumps and then dies away again.
% zh: adapt 一边运行一边学习，每个时刻更新一次。这个滤波器用前四个值预测波形的下一个值。波形在中途改变时，误差先跳高，随后又逐渐消失。
x = [sin(0.5 * (1:100)), sin(1.3 * (1:100))];
net = newlin([-1 1], 1, 1:4, 0.1);
[net, y, miss] = adapt(net, con2seq(x), con2seq(x));
miss = cell2mat(miss);
plot(miss), title('prediction error')
% claim: mse(miss(101:110)) > 20 * mse(miss(91:100)) && mse(miss(191:200)) < mse(miss(101:110)) / 100

%% Your turn: a moving average || 练习：滑动平均
% en: Set net.IW{1} so that this filter gives the mean of the present input and the two before it.
% zh: 请设置 net.IW{1}，使这个滤波器输出当前输入与前两个输入的平均值。
net = newlin([0 10], 1, 0:2);
% check: norm(cell2mat(sim(net, {3 6 9}, {0 0})) - [1 3 6]) < 0.02
% hint: There is one weight for each delay. || 每个延迟对应一个权值。
% solution: net.IW{1} = [1 1 1] / 3;
% mistake: isequal(net.IW{1}, [1 1 1])
% feedback: That is the sum of the three. || 这是三个值的和，还不是平均值。
% wrong: net.IW{1} = [1 1 1];

%% Your turn: what came before || 练习：序列开始之前
% en: This filter has the delays 0, 1 and 2. The inputs before its sequence were 7 and then 8. Write Pi.
% zh: 这个滤波器的延迟是 0、1、2。序列开始之前的输入先是 7，后是 8。请写出 Pi。
Pi = {0 0};
% check: isequal(Pi, {7 8})
% hint: It is a cell array, in the order of time. || 它是一个元胞数组，按时间先后排列。
% solution: Pi = {7 8}
% mistake: isequal(Pi, {8 7})
% feedback: The oldest comes first. || 最早的输入排在最前。
% wrong: Pi = {8 7}
