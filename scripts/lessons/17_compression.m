% title: Compression through a bottleneck || 通过瓶颈层压缩数据
% reading: Goes with the chapter, 2.3: data compression. || 对应教材 2.3 节：数据压缩。

%% Copy the input || 复制输入
% en: There are eight patterns of eight numbers, and the target is the input itself. That would be easy, but the
% en: hidden layer has only three neurons. Everything must squeeze through it.
% zh: 这里有 8 个模式，每个由 8 个数组成，目标就是输入本身。这本来很容易，但隐含层只有 3 个神经元，所有信息都必须从这里挤过去。
P = eye(8);
net = newff(minmax(P), [3 8], {'logsig', 'logsig'}, 'trainrp');
net.trainParam.goal = 1e-3;
net = train(net, P, P);
copied = isequal(round(sim(net, P)), P)
% claim: copied

%% The code || 编码
% en: The hidden answers are a code that the network has invented: three numbers for each pattern, and no two
% en: alike. The first layer is the encoder.
% zh: 隐含层的输出就是网络自己发明的编码：每个模式对应 3 个数，且互不相同。第一层就是编码器。
code = logsig(net.IW{1}*P + net.b{1});
imagesc(code), colorbar
xlabel pattern, ylabel neuron
% claim: isequal(size(code), [3 8]) && min(pdist(code')) > 0.1

%% Decoding || 解码
% en: The second layer is the decoder. Send only the three numbers, and the receiver rebuilds all eight.
% zh: 第二层是解码器。只需传送这 3 个数，接收方就能还原出全部 8 个数。
decode = @(c) logsig(net.LW{2,1}*c + net.b{2});
fifth = round(decode(code(:, 5)))'
% claim: isequal(fifth, P(5, :))

%% Your turn: read a message || 练习：读出消息
% en: Each column of sent is a code. Put the numbers of the three patterns in the row message.
% zh: sent 的每一列是一个编码。请求出这三个模式的编号，赋给行向量 message。
sent = code(:, mod([11 22 33], 8));
message = [];
% check: isequal(message, [3 6 1])
% hint: Decode, then find the largest row of each column with vec2ind. || 先解码，再用 vec2ind 找出每一列最大值所在的行。
% solution: message = vec2ind(decode(sent))
% mistake: size(message, 1) == 8
% feedback: Those are the patterns themselves. Now find where each has its 1. || 这些是模式本身。还要找出每个模式中 1 的位置。
% wrong: message = decode(sent)

%% Your turn: the saving || 练习：压缩了多少
% en: A picture is cut into blocks of 4 by 4 pixels, and each goes through 4 hidden neurons. By what factor
% en: are there fewer numbers to send? Put that in ratio.
% zh: 把一幅图像切成 4×4 像素的小块，每块都通过 4 个隐含神经元。要传送的数据减少为原来的几分之一？请把这个倍数赋给 ratio。
ratio = 1;
% check: ratio == 4
% hint: The inputs of one block, over the hidden neurons. || 用每一块的输入个数除以隐含神经元的个数。
% solution: ratio = 4 * 4 / 4
% mistake: ratio == 0.25
% feedback: That is the share that is left. Turn it over. || 这是剩下的比例，请取倒数。
% wrong: ratio = 4 / 16
