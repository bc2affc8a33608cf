% title: Faster backpropagation || BP 算法的改进
% reading: Goes with the chapter, 2.3. || 对应教材 2.3 节。

%% Plain descent || 普通梯度下降
% en: Four methods will fit one wave from the same starting weights, for 300 epochs each. Plain descent,
% en: traingd, crawls along the flat valleys of the error.
% zh: 我们让四种算法从相同的初始权值出发，各用 300 轮拟合同一条曲线。普通梯度下降 traingd 在误差曲面平坦的谷底爬行得很慢。
% show: functions
P = -1:0.1:1;  T = sin(pi * P);
start = newff([-1 1], [5 1], {'tansig', 'purelin'});
[net, gd] = race(start, 'traingd', P, T);
% claim: gd(end) > 0.005

%% Momentum || 动量
% en: traingdm keeps nine tenths of its last step, as a rolling ball would. That smooths zigzags and allows a
% en: larger rate. At the same small rate it ends about level with plain descent.
% zh: traingdm 保留上一步的十分之九，就像滚动的小球带有惯性。这能抑制来回振荡，从而允许更大的学习率；如果学习率同样小，结果就与普通梯度下降差不多。
[net, gdm] = race(start, 'traingdm', P, T);
% claim: gdm(end) / gd(end) > 0.5 && gdm(end) / gd(end) < 2

%% An adaptive rate || 自适应学习率
% en: traingdx adds a rate that tunes itself: up by 5% after a good step, and down by 30% after a step
% en: that made things clearly worse. It gets much lower.
% zh: traingdx 在动量之外还会自动调整学习率：误差下降就增大 5%，误差明显上升就减小 30%。它能把误差降得低得多。
[net, gdx] = race(start, 'traingdx', P, T);
% claim: gdx(end) < gd(end) / 3

%% Levenberg-Marquardt || Levenberg-Marquardt 算法
% en: trainlm also estimates how the error curves, and jumps towards the bottom. It wins by far. But each
% en: epoch solves one equation for every weight, so it suits small networks.
% zh: trainlm 还会估计误差曲面的弯曲程度，直接跳向谷底，因此遥遥领先。不过它每一轮都要解一个方程组，方程数等于权值的个数，所以只适合小网络。
[net, lm] = race(start, 'trainlm', P, T);
semilogy(gd), hold on
semilogy(gdm), semilogy(gdx), semilogy(lm)
legend gd gdm gdx lm
% claim: lm(end) < gdx(end) / 100

%% Your turn: another runner || 练习：再请一位选手
% en: Race 'trainrp', which uses only the sign of each slope, and put its errors in rp.
% zh: 请让 'trainrp'（它只利用梯度的符号）也参加比赛，把它的误差记录赋给 rp。
rp = [];
% check: isnumeric(rp) && abs(rp(1) - gd(1)) < 1e-12 && rp(end) < gd(end) && ~isequal(rp, gdx) && ~isequal(rp, lm)
% hint: Call race as above. || 像上面那样调用 race。
% solution: [net, rp] = race(start, 'trainrp', P, T);
% mistake: isa(rp, 'network')
% feedback: That is the network. The errors are the second output. || 这是网络本身，误差记录是第二个输出。
% wrong: rp = race(start, 'trainrp', P, T);

%% Your turn: the finish line || 练习：冲线时刻
% en: lm(1) is the error before training. After how many epochs was it first below 0.001? Put that in k.
% zh: lm(1) 是训练之前的误差。经过多少轮，误差第一次小于 0.001？请把答案赋给 k。
k = 0;
% check: k == find(lm < 0.001, 1) - 1
% hint: find(condition, 1) gives the first place where it holds. || find(条件, 1) 给出条件第一次成立的位置。
% solution: k = find(lm < 0.001, 1) - 1
% mistake: k == find(lm < 0.001, 1)
% feedback: One too many: the first entry is epoch 0. || 多算了一轮：第一个元素对应第 0 轮。
% wrong: k = find(lm < 0.001, 1)

function [net, perf] = race(net, how, P, T)
net.trainFcn = how;
net.trainParam.epochs = 300;
[net, tr] = train(net, P, T);
perf = tr.perf;
end
