% A rectifier network kept in a struct, passed through functions, in small batches.
1;
function [y, h] = forward(net, p)
    h = max(0, net.W1*p + net.b1);
    y = net.W2*h + net.b2;
end
function net = update(net, p, h, e)
    s = (net.W2'*e).*(h > 0); m = size(p, 2);
    net.W2 = net.W2 - 0.05*e*h'/m;  net.b2 = net.b2 - 0.05*mean(e);
    net.W1 = net.W1 - 0.05*s*p'/m;  net.b1 = net.b1 - 0.05*sum(s, 2)/m;
end

Q = 128; P = reshape(sin((1:4*Q).^2 * 0.19), 4, Q); T = P(1,:).*P(2,:) + P(3,:);
net.W1 = reshape(sin((1:48).^2), 12, 4)/2; net.b1 = zeros(12,1); net.W2 = cos(1:12)/4; net.b2 = 0;
tic
for epoch = 1:600
    for first = 1:8:Q
        batch = first:first+7;
        [y, h] = forward(net, P(:,batch));
        net = update(net, P(:,batch), h, y - T(batch));
    end
end
fprintf('seconds %.6f check %.6g\n', toc, mean((forward(net, P) - T).^2));
