% title: The linear neuron || 线性神经元
% reading: Goes with the chapter, 2.2.1, equations 2-6 and 2-7, figure 2-4. || 对应教材 2.2.1 节，式 (2-6)、(2-7) 和图 2-4。

%% purelin || purelin 函数
% en: A linear neuron has the same sum, n = W*p + b (2-6), but passes it on unchanged: a = purelin(n) (2-7).
% en: Its curve is figure 2-4. The answer can be any number, not only 0 or 1.
% zh: 线性神经元的求和部分不变：n = W*p + b（式 2-6），但它把 n 原样输出：a = purelin(n)（式 2-7）。
% zh: 这条曲线就是图 2-4。输出可以是任意实数，而不只是 0 或 1。
x = -5:0.01:5;
plot(x, purelin(x), x, hardlim(x))
legend('purelin', 'hardlim', 'Location', 'southeast')
% claim: isequal(purelin(x), x)

%% Fitting a line || 拟合直线
% en: With one input, the neuron is a straight line with slope W and height b. The plot shows it over five
% en: measurements. Its error is now a matter of degree: mse is the mean of the squared errors.
% zh: 只有一个输入时，神经元就是一条斜率为 W、截距为 b 的直线。图中画出了它和五个测量值。现在误差有了大小之分：mse 是误差平方的平均值。
P = [0 1 2 3 4];
T = [1.1 2.9 5.2 6.8 9.1];
W = 1;  b = 2;
miss = mse(T - purelin(W*P + b))
% claim: miss > 2

%% The LMS rule || LMS 规则
% en: The update looks like the perceptron's, with a rate. Each step goes a little way downhill in the squared
% en: error. This is the rule of Widrow and Hoff. F4 replays it.
% zh: 更新公式与感知器相似，只是多了学习率。每一步都沿着误差平方下降的方向走一点，这就是 Widrow-Hoff 规则。按 F4 可以回放。
for epoch = 1:150
  e = T - (W*P + b);
  W = W + 0.02 * e * P';
  b = b + 0.02 * sum(e);
end
% claim: mse(T - (W*P + b)) < 0.03

%% Your turn: temperatures || 练习：温度换算
% en: Set W and b so that the neuron turns Celsius into Fahrenheit.
% zh: 请设置 W 和 b，使神经元把摄氏温度换算成华氏温度。
P = [0 37 100];  T = [32 98.6 212];
W = 1;  b = 0;
% check: norm(W*[0 100] + b - [32 212]) < 0.01
% hint: b is the answer at 0, and W the rise for one degree. || b 是输入为 0 时的输出，W 是每升高 1 度的增量。
% solution: W = 1.8; b = 32;
% mistake: abs(W - 2.12) < 1e-6
% feedback: Take off the 32 before dividing by 100. || 除以 100 之前，要先减去 32。
% wrong: W = 212 / 100; b = 32;

%% Your turn: mse by hand || 练习：手算 mse
% en: Put the mean squared error of these errors in m, without calling mse.
% zh: 不调用 mse，求出下列误差的均方误差，赋给 m。
e = [1 -2 3];
m = 0;
% check: abs(m - 14 / 3) < 1e-3
% hint: .^ squares each element. || .^ 可以对每个元素求平方。
% solution: m = mean(e .^ 2)
% mistake: m == 14
% feedback: That is the sum. Divide by the number of errors. || 这是平方和，还要除以误差的个数。
% wrong: m = sum(e .^ 2)
