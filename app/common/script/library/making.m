% Making matrices.

function M = magic(n)
[col, row] = meshgrid(1:n);
if mod(n, 2) == 1
    M = n * mod(row + col - (n + 3) / 2, n) + mod(row + 2 * col - 2, n) + 1;
elseif mod(n, 4) == 0
    M = (row - 1) * n + col;
    M = choose((mod(row, 4) < 2) == (mod(col, 4) < 2), n * n + 1 - M, M);
elseif n == 2
    M = [4 3; 1 2];
else
    % Four odd squares, in which some cells of the upper and the lower ones change places.
    half = n / 2;
    k = (n - 2) / 4;
    is_middle = mod(row - 1, half) == k;
    swaps = (col > is_middle & col <= k + is_middle) | col > n - k + 1;
    is_lower = (row > half) ~= swaps;
    M = repmat(magic(half), 2) + half ^ 2 * choose(col > half, 2 - is_lower, 3 * is_lower);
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

function y = logspace(first, last, n)
if nargin < 3
    n = 50;
end
if numel(first) ~= 1 || numel(last) ~= 1 || numel(n) ~= 1
    error('logspace takes two exponents and a count.');
end
if last == pi % as MATLAB has it, for frequencies
    last = log10(last);
end
y = 10 .^ linspace(first, last, n);
end

function [X, Y, Z] = ndgrid(x, y, z)
if nargin < 2
    y = x;
    z = x;
end
if nargin < 2 && nargout < 2
    X = x(:);
elseif nargin > 2 || nargout > 2
    [Y, X, Z] = meshgrid(y, x, z);
else
    [Y, X] = meshgrid(y, x);
end
end

function [X, Y, Z] = meshgrid(x, y, z)
if nargin < 2
    y = x;
    z = x;
end
if nargin > 2 || nargout > 2
    [X, Y] = meshgrid(x, y);
    X = repmat(X, 1, 1, numel(z));
    Y = repmat(Y, 1, 1, numel(z));
    Z = repmat(reshape(z, 1, 1, numel(z)), numel(y), numel(x));
    return
end
X = spread(reshape(x, 1, numel(x)), numel(y), numel(x));
Y = spread(reshape(y, numel(y), 1), numel(y), numel(x));
end

function T = toeplitz(column, row)
if nargin < 2
    row = column;
    column = conj(column);
    column(1) = row(1);
end
m = numel(column);
n = numel(row);
diagonals = [reshape(row(n:-1:2), [], 1); column(:)];
T = reshape(diagonals((1:m)' - (1:n) + n), m, n);
end
