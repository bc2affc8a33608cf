% title: Large inputs and learnpn || 大输入、离群点与 learnpn
% reading: Goes with the article, end of section 3. || 对应《感知器》一文第 3 节末尾。

%% Why times the input? || 为什么要乘以输入？
% en: The update e*p' changes each weight in proportion to its input. An input of 0 had no part in the
% en: error, so its weight stays. And n for this sample moves by e*(p'*p + 1), always the way e points.
% zh: 更新量 e*p' 使每个权值的改变与它的输入成正比。输入为 0 的权值与这次误差无关，所以不变。
% zh: 该样本的 n 会改变 e*(p'*p + 1)，方向总与 e 一致。
p = [2; 0];  e = 1;
dW = e * p'
dn = dW * p + e
% claim: dW(2) == 0 && dn == e * (p' * p + 1)

%% An outlier || 离群点
% en: That has a price. One far sample makes one huge update, and the small samples need many epochs to
% en: undo it: more than 20 here.
% zh: 这样做也有代价。一个很远的样本会带来一次巨大的更新，其余的小样本要用很多轮才能把它抵消：这里超过了 20 轮。
P = [-0.5 -0.5 0.3 -0.1 -40
     -0.5  0.5 -0.5  1    50];
T = [1 1 0 0 1];
[net, slow] = train(newp(minmax(P), 1), P, T);
epochs = slow.num_epochs
% claim: epochs > 20 && isequal(sim(net, P), T)

%% Normalise the update || 把更新量归一化
% en: learnpn divides p by its length first, so that every sample pulls equally hard. The same task now
% en: takes less than a quarter of the epochs.
% zh: learnpn 先把 p 除以它的长度，使每个样本的作用力相同。同一个任务，所需轮数不到原来的四分之一。
net = newp(minmax(P), 1, 'hardlim', 'learnpn');
[net, fast] = train(net, P, T);
epochs = fast.num_epochs
% claim: epochs < slow.num_epochs / 4 && isequal(sim(net, P), T)

%% Your turn: length 1 || 练习：单位长度
% en: Set u to the vector that points as the outlier p does, and has length 1.
% zh: 请求出与离群点 p 方向相同、长度为 1 的向量 u。
p = P(:, 5);
u = p;
% check: norm(u - [-40; 50] / sqrt(4100)) < 1e-4
% hint: norm(p) is its length. || norm(p) 就是它的长度。
% solution: u = p / norm(p)
% mistake: abs(max(abs(u)) - 1) < 1e-9
% feedback: That makes the largest element 1, not the length. || 这样只是让最大的元素等于 1，长度并不是 1。
% wrong: u = p / max(p)

%% Your turn: the size of the jump || 练习：跳动有多大
% en: One plain update on the outlier, with e = 1, changes its own n by how much? Put that in dn.
% zh: 用普通规则对离群点更新一次（e = 1），它自己的 n 会改变多少？请把结果赋给 dn。
dn = 0;
% check: dn == 4101
% hint: The first step of this lesson has the formula. || 公式在本课第一步。
% solution: dn = p' * p + 1
% mistake: dn == 4100
% feedback: The bias moves too, by e. || 偏置也会改变 e。
% wrong: dn = p' * p
