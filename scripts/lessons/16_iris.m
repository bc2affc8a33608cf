% title: Classifying iris flowers || 模式分类：鸢尾花
% reading: Goes with the chapter, 2.3: pattern classification. || 对应教材 2.3 节：模式识别与分类。

%% Real data || 真实数据
% en: Fisher's data has four measurements of 150 flowers from three species. Each target is a column with
% en: a 1 in the row of its species. The plot shows the length and width of the petals.
% zh: Fisher 的数据包含 3 个品种、150 朵鸢尾花的 4 项测量值。每个目标是一个列向量，所属品种的那一行为 1。图中是花瓣的长度和宽度。
[P, T] = iris_dataset;
species = vec2ind(T);
gscatter(P(3, :), P(4, :), species)
% claim: isequal(size(P), [4 150]) && isequal(sum(T, 2), [50; 50; 50])

%% A classifier || 分类器
% en: patternnet scales the inputs, holds samples back for validation, and ends in softmax. The plot is a
% en: slice through two of the four inputs; in it, the keys x and y choose them.
% zh: patternnet 会自动缩放输入、留出验证样本，并以 softmax 作为输出层。决策图是四维输入中的一个二维切片；切换到该图后，按 x 和 y 可以选择输入。
net = patternnet(5);
[net, tr] = train(net, P, T);
Y = net(P);
right = mean(vec2ind(Y) == species)
% claim: right > 0.93

%% Chances || 概率
% en: The three outputs add up to 1, so they read as chances. The answer is the largest.
% zh: 三个输出之和为 1，可以理解为概率。最大的那个就是网络的判断。
chances = net([6.0; 2.8; 4.9; 1.7])
% claim: abs(sum(chances) - 1) < 1e-12

%% Which mistakes? || 错在哪里？
% en: Row i, column j counts the flowers of species i that were called j. The first species is never
% en: mistaken; the other two overlap.
% zh: 第 i 行第 j 列是“品种 i 被判为品种 j”的花朵数。第一个品种从不出错，另外两个品种有重叠。
[~, counts] = confusion(T, Y)
% claim: counts(1, 1) == 50 && sum(counts(:, 1)) == 50

%% Your turn: name a flower || 练习：识别一朵花
% en: Put the number of this flower's species, as net sees it, in kind.
% zh: 请用 net 判断这朵花属于第几个品种，把编号赋给 kind。
flower = [6.9; 3.1; 5.8; 2.2];
kind = 0;
% check: isequal(kind, 3)
% hint: vec2ind gives the row of the largest output. || vec2ind 给出最大输出所在的行号。
% solution: kind = vec2ind(net(flower))
% mistake: numel(kind) == 3
% feedback: Those are the three chances. Which is the largest? || 这是三个概率。哪一个最大？
% wrong: kind = net(flower)

%% Your turn: make targets || 练习：构造目标
% en: Turn these species numbers into a target matrix G like T.
% zh: 请把下列品种编号转换成与 T 形式相同的目标矩阵 G。
labels = [2 1 3 3];
G = labels;
% check: isequal(G, [0 1 0 0; 1 0 0 0; 0 0 1 1])
% hint: It is the opposite of vec2ind. || 它是 vec2ind 的逆运算。
% solution: G = ind2vec(labels)
% mistake: isequal(size(G), [4 3])
% feedback: Samples are columns. || 样本要按列存放。
% wrong: G = ind2vec(labels)'
