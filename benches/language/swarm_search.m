% Particle swarm search, one particle at a time, with a cost function of its own.
1;
function c = cost(x)
    c = sum((x - (1:numel(x))/5).^2) + 3;
end

N = 30; D = 10;
X = reshape(sin((1:N*D).^2), N, D)*4; V = zeros(N, D); best = X; bestCost = inf(1, N); leader = X(1,:);
tic
for t = 1:1000
    for i = 1:N
        c = cost(X(i,:));
        if c < bestCost(i)
            bestCost(i) = c; best(i,:) = X(i,:);
        end
    end
    [low, k] = min(bestCost); leader = best(k,:);
    for i = 1:N
        V(i,:) = 0.7*V(i,:) + 1.4*abs(sin(t*i))*(best(i,:) - X(i,:)) + 1.4*abs(cos(t+i))*(leader - X(i,:));
        V(i, V(i,:) > 1) = 1;
        V(i, find(V(i,:) < -1)) = -1;
        X(i,:) = max(min(X(i,:) + V(i,:), 5), -5);
    end
end
fprintf('seconds %.6f check %.6g\n', toc, round(low) + 1);
