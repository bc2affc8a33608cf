% An element-by-element network whose layers are cells and whose activation is a function.
1;
function y = squash(n)
    y = 1/(1 + exp(-n));
end

sizes = [4 8 6 1]; Q = 60;
P = reshape(sin((1:4*Q).^2 * 0.3), 4, Q); T = (P(1,:).*P(2,:) + 1)/2;
for l = 1:3
    W{l} = reshape(sin(l*(1:sizes(l+1)*sizes(l))), sizes(l+1), sizes(l));
end
for l = 1:4
    a{l} = zeros(1, sizes(l)); d{l} = a{l};
end
tic
for epoch = 1:300
    total = 0;
    for q = 1:Q
        for i = 1:4, a{1}(i) = P(i,q); end
        for l = 1:3
            for j = 1:sizes(l+1)
                n = 0;
                for i = 1:sizes(l), n = n + W{l}(j,i)*a{l}(i); end
                a{l+1}(j) = squash(n);
            end
        end
        e = T(q) - a{4}(1); total = total + e^2;
        d{4}(1) = e*a{4}(1)*(1 - a{4}(1));
        for l = 3:-1:1
            for i = 1:sizes(l)
                s = 0;
                for j = 1:sizes(l+1)
                    s = s + W{l}(j,i)*d{l+1}(j);
                    W{l}(j,i) = W{l}(j,i) + 0.5*d{l+1}(j)*a{l}(i);
                end
                d{l}(i) = s*a{l}(i)*(1 - a{l}(i));
            end
        end
    end
end
fprintf('seconds %.6f check %.6g\n', toc, total);
