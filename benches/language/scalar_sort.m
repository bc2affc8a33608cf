% Plain scalar programming: an insertion sort, a sieve and a walk.
n = 3000; v = sin((1:n).^2);
tic
for i = 2:n
    x = v(i); j = i - 1;
    while j >= 1 && v(j) > x
        v(j+1) = v(j); j = j - 1;
    end
    v(j+1) = x;
end
m = 2000000; prime = true(1, m); count = 0;
for i = 2:m
    if prime(i)
        count = count + 1;
        for j = 2*i:i:m, prime(j) = false; end
    end
end
steps = 0;
for i = 1:30000
    k = i;
    while k ~= 1
        if mod(k, 2) == 0, k = k/2; else, k = 3*k + 1; end
        steps = steps + 1;
    end
end
fprintf('seconds %.6f check %.9g\n', toc, v(10) + count + steps);
