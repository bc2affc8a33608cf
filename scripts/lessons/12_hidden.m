% title: A hidden layer solves XOR || 隐含层解决异或问题
% reading: Goes with the chapter, 2.3. || 对应教材 2.3 节。

%% Two lines || 两条直线
% en: One line cannot do XOR, but two can fence in a strip. The first neuron is an OR and the second an AND.
% en: They form a hidden layer: its answers H are not the result, but a new description of each sample.
% zh: 一条直线解决不了异或，两条直线却能围出一条带。第一个神经元是“或”，第二个是“与”。它们组成隐含层：其输出 H 不是最终结果，而是对样本的新描述。
P = [0 0 1 1; 0 1 0 1];
T = [0 1 1 0];
W1 = [1 1; 1 1];  b1 = [-0.5; -1.5];
H = hardlim(W1*P + b1)
plotpv(P, T), plotpc(W1, b1);
% claim: isequal(H, [0 1 1 1; 0 0 0 1])

%% Now one line is enough || 现在一条直线就够了
% en: The plot now shows H in place of P. The two samples of class 1 have landed on one spot, and a single
% en: neuron parts them from the rest: OR, but not AND.
% zh: 现在图中画的是 H，而不是 P。类别为 1 的两个样本落到了同一点，一个神经元就能把它们分出来：“或”成立，且“与”不成立。
W2 = [1 -1];  b2 = -0.5;
a = hardlim(W2*H + b2)
watch(W2, b2, H, T)
% claim: isequal(a, T)

%% Learning the hidden layer || 让网络自己学习隐含层
% en: A step has no slope, so it gives no hint which way to move a hidden weight. The smooth tansig does.
% en: newff builds such a network, here with 4 hidden neurons. Press F4 and see the boundary bend.
% zh: 阶跃函数没有斜率，无法提示隐含层的权值该往哪边调；光滑的 tansig 函数则可以。newff 用来创建这样的网络，这里有 4 个隐含神经元。按 F4，看分界线如何弯曲。
watch
net = newff(minmax(P), [4 1], {'tansig', 'purelin'});
net = train(net, P, T);
y = sim(net, P)
% claim: isequal(round(y), T)

%% Your turn: the opposite gate || 练习：同或门
% en: Keep H, and set W2 and b2 so that the output is 1 when the two inputs are equal.
% zh: 保持 H 不变，请设置 W2 和 b2，使两个输入相等时输出 1。
T = [1 0 0 1];
watch(W2, b2, H, T)
% check: isequal(hardlim(W2*H + b2), [1 0 0 1])
% hint: Swap the sides of the line. || 把直线的两侧对调。
% solution: W2 = [-1 1]; b2 = 0.5;
% mistake: W2(1) < 0 && b2 < 0
% feedback: The bias must change sign too. || 偏置也要变号。
% wrong: W2 = -W2

%% Your turn: count the weights || 练习：数一数权值
% en: How many weights and biases has net, with 2 inputs, 4 hidden neurons and 1 output? Put that in total.
% zh: net 有 2 个输入、4 个隐含神经元和 1 个输出，它共有多少个权值和偏置？请把答案赋给 total。
total = 0;
% check: total == 17
% hint: Each neuron has a weight for each of its inputs, and a bias. || 每个神经元的每个输入各有一个权值，另外还有一个偏置。
% solution: total = 4 * (2 + 1) + 1 * (4 + 1)
% mistake: total == 12
% feedback: Those are the weights. Each of the five neurons has a bias too. || 这只是权值的个数。五个神经元还各有一个偏置。
% wrong: total = 2 * 4 + 4
