% The file and the expected text were both made by nnlab 0.1.0.
load networks.mat
fprintf('%.10f ', sim(fitted, [0.2 0.9; 0.4 0.1]), sim(radial, [0.2; 0.4]), sim(gate, [0 1; 1 1]));
fprintf('\n%s %d %s\n', fitted.trainFcn, fitted.trainParam.epochs, fitted.inputs{1}.processFcns{end});
