% k-means and a nearest-neighbour vote, written with the usual built-ins.
Q = 300; K = 5; X = reshape(sin((1:3*Q).^2 * 0.17), Q, 3); C = X(1:K,:); label = zeros(Q,1);
tic
for pass = 1:60
    for q = 1:Q
        d = sqrt(sum((C - repmat(X(q,:), size(C,1), 1)).^2, 2));
        [~, order] = sort(d);
        label(q) = order(1);
    end
    for k = 1:K
        members = find(label == k);
        if ~isempty(members), C(k,:) = mean(X(members,:), 1); end
    end
end
fprintf('seconds %.6f check %.6g\n', toc, sum(abs(C(:))));
