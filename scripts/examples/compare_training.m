% Compares nine training functions on two small problems.
% Each starts 30 times from random weights, and trains until it meets the error goal.
% SIN fits one period of a sine with a 1-5-1 network. PARITY tells whether three bits
% hold an odd number of ones, with a 3-10-10-1 network.

trainers = {'trainlm', 'trainbfg', 'trainrp', 'trainscg', 'traincgb', 'traincgf', 'traincgp', 'trainoss', 'traingdx'};
starts = 30;

points = linspace(-1, 1, 41);
bits = combvec([-1 1], [-1 1], [-1 1]);
problems = struct('P', {points, bits}, 'T', {sin(pi * points), prod(bits)}, ...
    'sizes', {[5 1], [10 10 1]}, 'output', {'purelin', 'tansig'}, 'goal', {0.002, 0.001});

medians = zeros(numel(trainers), numel(problems));
for k = 1:numel(problems)
    problem = problems(k);
    for f = 1:numel(trainers)
        net = newff(minmax(problem.P), problem.sizes, {}, trainers{f});
        net.layers{end}.transferFcn = problem.output;
        net.trainParam.goal = problem.goal;
        net.trainParam.epochs = 5000;
        epochs = zeros(1, starts);
        for start = 1:starts
            [~, tr] = train(init(net), problem.P, problem.T);
            epochs(start) = tr.num_epochs;
        end
        medians(f, k) = median(epochs);
    end
end

fprintf('%-14s %6s %7s\n', 'Median epochs', 'SIN', 'PARITY');
for f = 1:numel(trainers)
    fprintf('%-14s %6g %7g\n', trainers{f}, medians(f, :));
end
