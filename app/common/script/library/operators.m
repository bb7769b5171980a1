% The operators by their names.

function y = plus(a, b)
y = a + b;
end

function y = minus(a, b)
y = a - b;
end

function y = times(a, b)
y = a .* b;
end

function y = rdivide(a, b)
y = a ./ b;
end

function y = power(a, b)
y = a .^ b;
end

function y = mtimes(a, b)
y = a * b;
end

function y = ldivide(a, b)
y = a .\ b;
end

function y = mldivide(a, b)
y = a \ b;
end

function y = mrdivide(a, b)
y = a / b;
end

function y = mpower(a, b)
y = a ^ b;
end

function y = eq(a, b)
y = a == b;
end

function y = ne(a, b)
y = a ~= b;
end

function y = lt(a, b)
y = a < b;
end

function y = le(a, b)
y = a <= b;
end

function y = gt(a, b)
y = a > b;
end

function y = ge(a, b)
y = a >= b;
end

function y = colon(first, step, last)
if nargin < 3
    y = first:step;
else
    y = first:step:last;
end
end

function y = uminus(a)
y = -a;
end

function y = ctranspose(a)
y = a';
end

function y = transpose(a)
y = a.';
end

function y = not(a)
y = ~a;
end

function y = and(a, b)
y = a & b;
end

function y = xor(a, b)
y = logical(a) ~= logical(b);
end

function y = or(a, b)
y = a | b;
end
