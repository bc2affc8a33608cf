%% lines
x = 0:0.2:10;
plot(x, sin(x), x, cos(x), x, 0.1 * x - 0.5, 'k--o', 'LineWidth', 1);
title('Response to \alpha_1 and x^2'); xlabel('time (s)'); ylabel('y'); grid on
legend('sin', 'cos', 'ramp', 'Location', 'southwest');
%% markers
hold on
names = 'o+*.xsd^v><ph';
for k = 1:13, plot(k, mod(k, 4), names(k), 'MarkerSize', 10); end
plot(1:13, 4 + zeros(1, 13), 'r:s', 'MarkerFaceColor', 'y'); axis([0 14 -1 5]);
text(7, 4.5, 'all markers', 'HorizontalAlignment', 'center');
%% chinese
plot(1:10, (1:10) .^ 2, 'r-*', 1:10, 8 * (1:10), 'b-o');
title('测试集预测结果对比 (R^2 = 0.98)'); xlabel('预测样本'); ylabel('辛烷值'); legend('真实值', '预测值', 2);
%% logarithms
subplot(2, 2, 1); semilogy(0:50, exp(-(0:50) / 4)); grid on; title('semilogy'); xlabel('epoch'); ylabel('mse');
subplot(2, 2, 2); semilogx(1:1000, log(1:1000)); title('semilogx'); xlabel('n'); ylabel('log n');
subplot(2, 2, 3); loglog(1:100, (1:100) .^ 2); title('loglog'); xlabel('n'); ylabel('n^2');
subplot(2, 2, 4); plot(1e4 * (1:9), 1e-4 * (1:9) .^ 2); title('powers'); xlabel('n');
sgtitle('Scales');
%% steps
subplot(3, 1, 1); stem(sin(1:20), 'filled'); title('stem'); xlabel('k');
subplot(3, 1, 2); stairs([1 3 2 5 4 4 1]); title('stairs'); xlabel('k');
subplot(3, 1, 3); errorbar(1:6, [2 3 5 4 6 5], [0.5 1 0.5 1 1 0.5], 'o-'); title('errorbar'); xlabel('k');
%% bars
subplot(2, 2, 1); bar([3 5 -2 4]);
subplot(2, 2, 2); bar([1 2 3; 3 2 4]); legend('a', 'b', 'c', 'Location', 'northwest');
subplot(2, 2, 3); barh([1 2; 3 1; 2 2], 'stacked'); yticklabels({'one', 'two', 'three'});
subplot(2, 2, 4); area([1 2; 3 1; 2 2; 4 1]);
%% histograms
v = sin(1:500) + sin(2.3 * (1:500)) + sin(0.7 * (1:500));
subplot(2, 1, 1); hist(v, 15);
subplot(2, 1, 2); histogram(v); hold on; histogram(v / 2 + 2); xline(0, 'r--', 'mean');
%% pie
pie([3 2 5], [0 1 0], {'train', 'check', 'test'});
%% scatter
t = 1:60;
scatter(t .* cos(t / 4), t .* sin(t / 4), 10 + 2 * t, t, 'filled'); colorbar; axis equal
%% groups
subplot(1, 2, 1); gscatter(sin(1:30), cos(2:31) + mod(1:30, 3), mod(1:30, 3));
subplot(1, 2, 2); boxplot([sin(1:20)', [cos(1:19) 4]'], 'Labels', {'a', 'b'});
%% two_sides
yyaxis left; plot(exp(-(0:20) / 5)); ylabel('loss');
yyaxis right; plot(100 - 60 * exp(-(0:20) / 4)); ylabel('accuracy'); xlabel('epoch');
legend('loss', 'accuracy', 'Location', 'eastoutside');
%% shapes
fill([0 2 1], [0 0 2], 'y'); hold on
patch([1 3 3 1], [1 1 3 3], 'b', 'FaceAlpha', 0.3);
rectangle('Position', [3 0 2 1], 'Curvature', [1 1], 'EdgeColor', 'r');
annotation('textarrow', [0.75 0.6], [0.8 0.7], 'String', 'look');
%% arrows
[X, Y] = meshgrid(-2:0.5:2);
quiver(X, Y, -Y, X);
%% polar
t = 0:0.02:2 * pi;
polarplot(t, abs(sin(2 * t)));
%% functions
subplot(1, 2, 1); fplot(@(x) 1 / (1 + exp(-x)), [-6 6]);
subplot(1, 2, 2); ezplot('x^2 + y^2 = 16');
%% images
subplot(2, 2, 1); imagesc(magic(6)); colorbar;
subplot(2, 2, 2); imshow((1:16)' * (1:16) / 256); title('imshow');
subplot(2, 2, 3); pcolor(magic(6));
subplot(2, 2, 4); image(cat(3, [1 0; 0 1], [0 1; 0 1], [0 0; 1 0]));
%% heatmap
confusionchart([1 1 2 2 2 3 3 3], [1 1 2 3 2 3 3 1]);
%% contours
[X, Y] = meshgrid(-3:0.1:3); Z = X .* exp(-X .^ 2 / 2 - Y .^ 2 / 3);
subplot(1, 2, 1); contour(X, Y, Z, 'ShowText', 'on');
subplot(1, 2, 2); contourf(X, Y, Z, 8); colormap(jet); colorbar;
%% plot3
t = 0:0.1:20;
plot3(sin(t), cos(t), t); grid on; xlabel('x'); ylabel('y'); zlabel('t'); title('helix');
%% surf
[X, Y] = meshgrid(-3:0.25:3); Z = X .* exp(-X .^ 2 / 2 - Y .^ 2 / 3);
surfc(X, Y, Z); xlabel('w'); ylabel('b'); zlabel('error'); colorbar;
%% mesh
[X, Y] = meshgrid(-3:0.25:3);
mesh(X, Y, X .^ 2 + Y .^ 2); view(30, 40);
%% solids
[X, Y] = meshgrid(-3:0.1:3);
subplot(2, 2, 1); surf(X, Y, sin(X) .* cos(Y)); shading interp
subplot(2, 2, 2); scatter3(sin(1:40), cos(1:40), 1:40, 20, 1:40, 'filled');
subplot(2, 2, 3); bar3(magic(3));
subplot(2, 2, 4); stem3(magic(3));
%% plotpv
plotpv([0 0 1 1; 0 1 0 1], [0 0 0 1]); plotpc([2 1], -2.5);
%% plotpv3
plotpv([0 0 1 1 0; 0 1 0 1 1; 0 0 0 1 1], [0 0 0 1 1]); plotpc([0.5 0.5 2], -1.5);
%% plotes
[W, B] = meshgrid(-3:0.3:3);
plotes(-3:0.3:3, -3:0.3:3, (tanh(W + B) - 0.5) .^ 2 + (tanh(-W + B) + 0.8) .^ 2);
h = plotep(-2, 2, 3); h = plotep(-1, 0.5, 2, h); h = plotep(0.8, -0.3, 0, h);
%% vectors
subplot(2, 2, 1); plotv([1 -0.5; 0.5 1]);
subplot(2, 2, 2); plotvec([0 1 2 3; 0 1 0 1], [1 2 1 2]);
subplot(2, 2, 3); plotchar([0 0 1 0 0 0 1 0 1 0 0 1 0 1 0 1 0 0 0 1 1 1 1 1 1 1 0 0 0 1 1 0 0 0 1]');
subplot(2, 2, 4); plotsom([0 1 2 0.5 1.5; 0 0 0 sqrt(0.75) sqrt(0.75)]);
%% plotperform
k = 0:20;
tr = struct('epoch', k, 'perf', exp(-k / 2), 'vperf', exp(-k / 2) + 1e-4 * k .^ 2, 'tperf', exp(-k / 2) + 0.03, ...
    'best_epoch', 11, 'goal', 1e-4, 'performFcn', 'mse');
plotperform(tr);
%% plottrainstate
k = 0:12;
plottrainstate(struct('epoch', k, 'gradient', exp(-k / 2), 'mu', 10 .^ -mod(k, 4), 'val_fail', max(0, k - 6)));
%% ploterr
subplot(2, 1, 1); ploterr(exp(-(0:30) / 4), 0.01);
subplot(2, 1, 2); barerr(sin(1:12));
%% plotregression
t = 1:30; y = t + 3 * sin(t);
plotregression(t(1:20), y(1:20), 'Training', t(21:25), y(21:25), 'Validation', t(26:30), y(26:30), 'Test', t, y, 'All');
%% plotconfusion
I = eye(3);
plotconfusion(I(:, [1 1 1 2 2 2 3 3 3 3]), I(:, [1 1 1 2 3 2 3 3 2 3]));
%% plotroc
t = mod(1:60, 2); y = 0.5 * t + 0.4 * sin(1:60) + 0.25;
plotroc([t; 1 - t], [y; 1 - y .^ 2]);
%% ploterrhist
e = sin(1:200) + sin(2.3 * (1:200));
ploterrhist(e(1:140), 'Training', e(141:170), 'Validation', e(171:200), 'Test');
%% plotresponse
plotresponse(sin((1:40) / 4), sin((1:40) / 4) + 0.2 * sin(1:40));
%% ploterrcorr
ploterrcorr(sin((1:100) .^ 2));
%% overlays
v = sin(1:200) + sin(2.3 * (1:200)) + sin(0.7 * (1:200));
subplot(1, 2, 1); histfit(v);
subplot(1, 2, 2); plot(1:20, (1:20) + 3 * v(1:20), 'o'); lsline;
%% plotmatrix
plotmatrix([sin(1:50); cos(1:50); (1:50) / 50]');
%% view
net = configure(feedforwardnet([10 3]), magic(2), magic(2));
view(setwb(net, sin(1:net.numWeightElements)'));
%% view_loops
net = newelm([0 1; 0 1], [4 1]);
view(setwb(net, sin(1:net.numWeightElements)'));
%% plotfit
x = 0:0.5:6; t = sin(x) + 0.2 * cos(5 * x);
plotfit(newgrnn(x, t, 0.7), x, t);
%% plotwb
net = newp([0 1; 0 1; 0 1], 2); net.IW{1} = [1 -2 0.5; -0.2 1.5 -1]; net.b{1} = [0.7; -1];
plotwb(net);
%% nntraintool
net = newlin([-1 1], 1, 0, 0.05); net.trainParam.goal = 0.001;
train(net, [-1 0 1], [1 2 3]); nntraintool
%% plotsompos
X = [sin(1:80); cos(2.2 * (1:80))]; net = configure(selforgmap([4 3]), X);
net.IW{1} = hextop(4, 3)' / 2 - 0.7 + 0.1 * X(:, 1:12)';
plotsompos(net, X);
%% plotsomhits
X = [sin(1:80); cos(2.2 * (1:80))]; net = configure(selforgmap([4 3]), X);
net.IW{1} = hextop(4, 3)' / 2 - 0.7 + 0.1 * X(:, 1:12)';
plotsomhits(net, X);
%% plotsomnd
X = [sin(1:80); cos(2.2 * (1:80))]; net = configure(selforgmap([4 3]), X);
net.IW{1} = hextop(4, 3)' / 2 - 0.7 + 0.1 * X(:, 1:12)';
plotsomnd(net);
%% plotsomplanes
X = [sin(1:80); cos(2.2 * (1:80))]; net = configure(selforgmap([4 3]), X);
net.IW{1} = hextop(4, 3)' / 2 - 0.7 + 0.1 * X(:, 1:12)';
plotsomplanes(net);
%% plotsomnc
plotsomnc(selforgmap([4 3]));
%% plotsomtop
plotsomtop(selforgmap([4 3], 100, 3, 'gridtop'));
