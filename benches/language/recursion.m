% Calls and nothing else.
1;
function f = fib(n)
    if n < 2, f = n; else, f = fib(n-1) + fib(n-2); end
end

tic
total = fib(25);
fprintf('seconds %.6f check %.6g\n', toc, total);
