% A map with three-dimensional weights and neighbourhood tests, as course scripts write it.
Q = 100; P = reshape(sin((1:3*Q).^2 * 0.13), 3, Q); W = reshape(cos((1:108).^2), 6, 6, 3)/2;
tic
for epoch = 1:10
    for q = 1:Q
        for r = 1:6
            for c = 1:6
                w = reshape(W(r,c,:), 3, 1);
                D(r,c) = norm(P(:,q) - w);
            end
        end
        [r0, c0] = find(D == min(min(D)), 1);
        for r = max(1, r0-1):min(6, r0+1)
            for c = max(1, c0-1):min(6, c0+1)
                W(r,c,:) = squeeze(W(r,c,:)) + 0.1*(P(:,q) - squeeze(W(r,c,:)));
            end
        end
    end
end
fprintf('seconds %.6f check %.6g\n', toc, sum(abs(W(:))));
