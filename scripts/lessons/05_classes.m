% title: Several neurons; a plane || 多个神经元；三维中的平面
% reading: Goes with the article, section 2. || 对应《感知器》一文第 2 节。

%% Four classes || 四个类别
% en: One neuron gives two answers; two neurons give four: 00, 01, 10 and 11. So T has two rows, one for each.
% en: newp makes the layer, with every weight 0.
% zh: 一个神经元有两种输出，两个神经元就有四种：00、01、10、11。所以 T 有两行，每个神经元一行。newp 创建这一层，权值全为 0。
P = [1 2  2  3 -1 -2 -1 -2
     2 3 -1 -1  2  1 -2 -3];
T = [0 0 0 0 1 1 1 1; 0 0 1 1 0 0 1 1];
net = newp(minmax(P), 2);
% claim: all(net.IW{1}(:) == 0)

%% One line each || 各画一条直线
% en: train runs the perceptron rule. The neurons do not talk to each other: each has a row of W and draws
% en: its own line. Two lines cut the plane into four regions.
% zh: train 执行感知器规则。各神经元之间互不通信：每个神经元对应 W 的一行，各画各的直线。两条直线把平面分成四个区域。
net = train(net, P, T);
W = net.IW{1,1}
% claim: isequal(sim(net, P), T) && isequal(size(W), [2 2])

%% Three inputs || 三个输入
% en: With three inputs the samples are corners of a cube, and n = 0 is a plane. This neuron learns to
% en: say 1 when most inputs are 1. With more inputs it is a hyperplane, and the rule is the same.
% zh: 有三个输入时，样本是立方体的顶点，n = 0 是一个平面。这个神经元学习“多数输入为 1 时输出 1”。输入更多时就是超平面，规则不变。
C = combvec([0 1], [0 1], [0 1]);
most = double(sum(C) >= 2);
cube = train(newp(minmax(C), 1), C, most);
plotpv(C, most)
plotpc(cube.IW{1}, cube.b{1});
% claim: isequal(sim(cube, C), most)

%% Your turn: how many neurons? || 练习：需要几个神经元？
% en: Set S to the fewest neurons whose answers can tell ten classes apart.
% zh: 要区分十个类别，至少需要几个神经元？请把答案赋给 S。
S = 1;
% check: S == 4
% hint: S neurons give 2^S different answers. || S 个神经元可以给出 2^S 种不同的输出。
% solution: S = ceil(log2(10))
% mistake: S == 10
% feedback: One for each class works, but fewer will do: the answers combine. || 每类一个当然可以，但不是最少的：各神经元的输出可以组合。
% wrong: S = 10

%% Your turn: a new sample || 练习：新样本
% en: Ask net, the two-neuron network, about the point (-3, 2). Put its answer in a.
% zh: 请用两个神经元的网络 net 判断点 (-3, 2)，把输出赋给 a。
a = [];
% check: isequal(a, [1; 0])
% hint: sim(net, p) needs p as a column. || sim(net, p) 要求 p 是列向量。
% solution: a = sim(net, [-3; 2])
% mistake: isequal(a, [0; 1])
% feedback: That is the answer for (2, -3). The first input goes on top. || 这是点 (2, -3) 的输出。第一个输入应写在上面。
% wrong: a = sim(net, [2; -3])
