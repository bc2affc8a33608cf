% The transfer function of a linear neuron passes its net input on unchanged.
n = linspace(-5, 5, 201);
plot(n, purelin(n))
grid on
xlabel('net input n'), ylabel('output a'), title('a = purelin(n)')
fprintf('purelin(-2) = %g\n', purelin(-2));
