% title: Matrices and the prompt || 矩阵与提示符
% reading: Goes with the article, section 3. || 对应《感知器》一文第 3 节。

%% A matrix || 矩阵
% en: Everything here is a matrix. Blanks part the columns and a semicolon parts the rows.
% en: The code below has just run, and P is now among the variables. Press Enter to go on.
% zh: 这里的一切都是矩阵。空格分隔各列，分号分隔各行。下面的代码刚刚运行过，P 已经出现在变量列表中。按回车继续。
P = [0 0 1 1; 0 1 0 1]
% claim: isequal(size(P), [2 4])

%% Samples are columns || 一列就是一个样本
% en: P holds four samples of two inputs each: one sample in each column. P(:, 2) reads "all rows,
% en: column 2". Counting starts at 1. Try P(:, 4) at the prompt.
% zh: P 中有四个样本，每个样本有两个输入：一列就是一个样本。P(:, 2) 的意思是“所有行、第 2 列”。下标从 1 开始。
% zh: 请在提示符后试试 P(:, 4)。
p = P(:, 2)
% claim: isequal(p, [0; 1])

%% A weighted sum || 加权求和
% en: A row times a column multiplies them in pairs and adds up: 2*0 + 3*1 = 3. This is most of what
% en: a neuron does. A semicolon at the end of a line hides the result.
% zh: 行向量乘列向量，就是对应元素相乘再相加：2*0 + 3*1 = 3。神经元做的主要就是这件事。行末加分号，就不显示结果。
w = [2 3];
n = w * p
% claim: n == 3

%% All samples at once || 一次算完所有样本
% en: Because the samples are columns, one product gives the weighted sum of each. A comparison then
% en: answers 1 for yes and 0 for no, sample by sample.
% zh: 因为样本按列存放，一次矩阵乘法就得到每个样本的加权和。再做比较，就对每个样本给出 1（是）或 0（否）。
n = w * P
above = n > 2
% claim: isequal(n, [0 3 2 5]) && isequal(above, [0 1 0 1])

%% Your turn: pick a sample || 练习：取出一个样本
% en: Set q to the third sample of P. Type your answer at the prompt; it is checked at once.
% zh: 请把 q 设为 P 的第三个样本。在提示符后输入答案，系统会立即检查。
q = [];
% check: isequal(q, [1; 0])
% hint: A sample is a whole column. || 一个样本就是完整的一列。
% solution: q = P(:, 3)
% mistake: isscalar(q)
% feedback: That is one number. Put a colon for the rows. || 这只是一个数。行的位置请写冒号。
% wrong: q = P(3)

%% Your turn: a table of data || 练习：数据表
% en: Tables usually have one sample in each row. Make X from D, with the samples as columns.
% zh: 数据表通常一行是一个样本。请由 D 得到 X，使样本按列存放。
D = [1 10; 2 20; 3 30];
X = D;
% check: isequal(X, [1 2 3; 10 20 30])
% hint: A quote after a matrix swaps its rows and columns. || 在矩阵后加单引号，可以交换行和列（转置）。
% solution: X = D'
% mistake: isequal(X, [1 3 20; 2 10 30])
% feedback: reshape keeps the order of the elements and so mixes the samples. Transpose instead. || reshape 只按原顺序重排元素，会把样本打乱。请改用转置。
% wrong: X = reshape(D, 2, 3)
