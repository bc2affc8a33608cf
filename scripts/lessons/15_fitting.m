% title: Overfitting and validation || 函数逼近、过拟合与验证
% reading: Goes with the chapter, 2.3: function approximation. || 对应教材 2.3 节：函数逼近。

%% Noisy measurements || 带噪声的测量值
% en: With enough hidden neurons a network can follow any smooth curve. But we have only 31 noisy points of
% en: it. miss will measure a network against the true curve.
% zh: 只要隐含神经元足够多，网络就能逼近任何光滑曲线。但我们只有 31 个带噪声的点。miss 用来衡量网络与真实曲线的差距。
P = linspace(-1, 1, 31);  x = -1:0.01:1;
T = sin(pi*P) + 0.6*(rand(1, 31) - 0.5);
miss = @(net) mse(sin(pi*x) - net(x));
plot(P, T, 'o', x, sin(pi*x))

%% Too few || 太少了
% en: make(S) builds a network with S hidden neurons. One is too few: its curve can only rise.
% zh: make(S) 创建一个有 S 个隐含神经元的网络。一个太少了：它的曲线只能单调上升。
make = @(S) newff([-1 1], [S 1], ...
  {'tansig', 'purelin'});
net = train(make(1), P, T);
few = miss(net)
% claim: few > 0.03 && all(diff(net(x)) >= 0)

%% About right || 大小合适
% en: Three neurons follow the wave and pass between the points.
% zh: 三个神经元既跟得上波形，又从各点之间穿过。
net = train(make(3), P, T);
good = miss(net)
% claim: good < few / 2

%% Too many || 太多了
% en: Twenty neurons hit every point, noise and all. The training error is nearly 0, yet the curve is further
% en: from the truth. This is overfitting: the network has learnt the samples by heart.
% zh: 二十个神经元穿过了每一个点，连噪声也学了进去。训练误差几乎为 0，曲线却离真相更远了。这就是过拟合：网络只是把样本背了下来。
net = train(make(20), P, T);
many = miss(net)
% claim: mse(T - sim(net, P)) < 1e-6 && many > 2 * good

%% Validation || 验证集
% en: In real work the true curve is unknown. So hold some samples back, and only measure them. When their
% en: error has not improved for max_fail epochs (6 by default), train stops and returns the best network.
% zh: 实际问题中并不知道真实曲线。办法是留出一部分样本，只用来测量而不参与训练。它们的误差连续 max_fail 轮（默认为 6）没有改善时，train 就停止，并返回表现最好的网络。
net = make(20);
net.divideFcn = 'divideint';
net.trainParam.max_fail = 2;
[net, tr] = train(net, P, T);
disp(tr.stop)
% claim: strcmp(tr.stop, 'Validation stop.') && tr.num_epochs == tr.best_epoch + 2

%% Your turn: an honest figure || 练习：诚实的成绩
% en: A third set, the test samples tr.testInd, had no say at all. Put the mse of net on those in score.
% zh: 第三部分样本是测试集 tr.testInd，它们完全没有影响过训练。请求出 net 在测试集上的 mse，赋给 score。
score = 0;
% check: abs(score - tr.best_tperf) < 1e-4
% hint: Use tr.testInd to index both P and T. || 用 tr.testInd 同时作为 P 和 T 的下标。
% solution: k = tr.testInd; score = mse(T(k) - sim(net, P(k)))
% mistake: abs(score - mse(T - sim(net, P))) < 1e-9
% feedback: That includes the samples that it trained on. || 这里面包含了参加过训练的样本。
% wrong: score = mse(T - sim(net, P))

%% Your turn: keep the weights small || 练习：让权值保持较小
% en: 'trainbr' pays for large weights, which keeps even a big network smooth. Train net with it, so that
% en: miss(net) is below 0.015.
% zh: 'trainbr' 会惩罚过大的权值，即使网络很大，曲线也能保持光滑。请用它训练 net，使 miss(net) 小于 0.015。
net = make(20);
% check: net.layers{1}.size == 20 && miss(net) < 0.015
% hint: Set net.trainFcn first. || 先设置 net.trainFcn。
% solution: net.trainFcn = 'trainbr'; net = train(net, P, T);
% mistake: mse(T - sim(net, P)) < 1e-4
% feedback: It has overfitted. Start again from make(20), and set trainFcn before training. || 过拟合了。请从 make(20) 重新开始，并在训练之前设置 trainFcn。
% wrong: net = train(net, P, T);
