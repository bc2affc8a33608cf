% A radial basis network that identifies a plant on line, with histories that grow.
c = [-1 -0.5 0 0.5 1; -1 -0.5 0 0.5 1]; b = 3*ones(5,1); w = zeros(5,1); w_1 = w; w_2 = w; y_1 = 0; h = zeros(5,1);
tic
for k = 1:20000
    time(k) = k*0.001;
    u(k) = sin(k*0.001);
    y(k) = u(k)^3 + y_1/(1 + y_1^2);
    x = [u(k), y(k)]';
    for j = 1:5
        h(j) = exp(-norm(x - c(:,j))^2/(2*b(j)*b(j)));
    end
    ym(k) = w'*h;
    em(k) = y(k) - ym(k);
    d_w = 0*w;
    for j = 1:5
        d_w(j) = 0.15*em(k)*h(j);
    end
    w = w_1 + d_w + 0.05*(w_1 - w_2);
    w_2 = w_1; w_1 = w; y_1 = y(k);
end
fprintf('seconds %.6f check %.6g\n', toc, sum(em.^2));
