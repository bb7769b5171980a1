% The functions that are written in the language itself. Only those that a script names are
% compiled, and their steps fuse with the script's own. An error points at the script's call.

function y = isempty(x)
y = length(x) == 0;
end

function y = isscalar(x)
y = numel(x) == 1;
end

function y = isvector(x)
y = size(x, 1) == 1 || size(x, 2) == 1;
end

function y = isequal(a, b)
y = size(a, 1) == size(b, 1) && size(a, 2) == size(b, 2) && nnz(a ~= b) == 0;
end

function y = isa(x, name)
own = class(x);
is_float = strcmp(own, 'double') || strcmp(own, 'single');
y = strcmp(own, name) || (strcmp(name, 'float') && is_float) || ...
    (strcmp(name, 'numeric') && (is_float || strcmp(own, 'int32')));
end

function y = islogical(x)
y = isa(x, 'logical');
end

function y = isnumeric(x)
y = isa(x, 'numeric');
end

function y = underlyingType(x)
y = class(x);
end

function y = classUnderlying(x)
y = class(x);
end

function y = isfinite(x)
y = ~(isnan(x) | isinf(x));
end

function y = nnz(x)
y = sum(double(logical(x)), 'all');
end

function y = any(x, dimension)
if nargin < 2
    y = sum(logical(x)) > 0;
else
    y = sum(logical(x), dimension) > 0;
end
end

function y = all(x, dimension)
if nargin < 2
    y = sum(~x) == 0;
else
    y = sum(~x, dimension) == 0;
end
end

function y = realmax(name)
y = 1.7976931348623157e308;
if nargin > 0 && strcmp(name, 'single')
    y = single(3.4028234663852886e38);
end
end

function y = realmin(name)
y = 2.2250738585072014e-308;
if nargin > 0 && strcmp(name, 'single')
    y = single(1.1754943508222875e-38);
end
end

% Each half is counted from its own end, so that both ends are exact.
function y = linspace(first, last, n)
if nargin < 3
    n = 100;
end
if numel(first) ~= 1 || numel(last) ~= 1 || numel(n) ~= 1
    error('linspace takes two numbers and a count.');
end
k = 0:floor(n)-1;
top = numel(k) - 1;
if top < 1
    y = last + k;
else
    step = (last - first) / top;
    y = choose(k < top / 2, first + k * step, last - (top - k) * step);
end
end

function [X, Y] = meshgrid(x, y)
if nargin < 2
    y = x;
end
X = spread(reshape(x, 1, numel(x)), numel(y), numel(x));
Y = spread(reshape(y, numel(y), 1), numel(y), numel(x));
end

function A = repmat(A, down, across)
if nargin < 3
    across = down(end);
    down = down(1);
end
[m, n] = size(A);
down = max(down, 0);
across = max(across, 0);
if (m == 1 || down == 1) && (n == 1 || across == 1)
    A = spread(A, m * down, n * across);
elseif down == 1
    A = reshape(spread(A(:), m * n, across), m, n * across);
else
    A = repmat(repmat(A, 1, across).', 1, down).';
end
end

function A = circshift(A, k, dimension)
if numel(k) == 2 && nargin < 3
    A = circshift(circshift(A, k(1), 1), k(2), 2);
    return
end
if nargin < 3
    dimension = 1 + (size(A, 1) == 1);
end
if numel(k) ~= 1 || k ~= floor(k)
    error('circshift moves by a whole number, or by one for each dimension.');
end
n = size(A, dimension);
k = mod(k, max(n, 1));
if k > 0 && dimension == 1
    A = [A(n-k+1:n, :); A(1:n-k, :)];
elseif k > 0
    A = [A(:, n-k+1:n), A(:, 1:n-k)];
end
end

function y = gpuDeviceCount(~)
y = 1;
end

function y = canUseGPU
y = true;
end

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

function y = transpose(a)
y = a.';
end

function y = not(a)
y = ~a;
end

function y = and(a, b)
y = a & b;
end

function y = or(a, b)
y = a | b;
end
