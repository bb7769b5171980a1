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

function y = isrow(x)
y = size(x, 1) == 1;
end

function y = iscolumn(x)
y = size(x, 2) == 1;
end

function y = isequal(a, b, c)
if ischar(a) || ischar(b)
    y = strcmp(a, b);
else
    y = size(a, 1) == size(b, 1) && size(a, 2) == size(b, 2) && nnz(a ~= b) == 0;
end
y = y && (nargin < 3 || isequal(a, c));
end

function y = isa(x, name)
own = class(x);
is_float = strcmp(own, 'double') || strcmp(own, 'single');
y = strcmp(own, name) || (strcmp(name, 'float') && is_float) || ...
    (strcmp(name, 'numeric') && (is_float || strcmp(own, 'int32'))) || ...
    (strcmp(name, 'gpuArray') && isgpuarray(x));
end

function y = islogical(x)
y = isa(x, 'logical');
end

function y = isnumeric(x)
y = isa(x, 'numeric');
end

function y = isfloat(x)
y = isa(x, 'float');
end

function y = isinteger(x)
y = isa(x, 'int32');
end

function y = ismatrix(~)
y = true;
end

function y = ischar(x)
y = isa(x, 'char');
end

% Every matrix is on the job's device.
function y = isgpuarray(x)
y = isnumeric(x) || islogical(x);
end

function y = existsOnGPU(x)
y = isgpuarray(x);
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
if ~islogical(x)
    x = abs(x) > 0; % NaN does not count
end
if nargin < 2
    y = sum(x) > 0;
else
    y = sum(x, dimension) > 0;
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

function y = intmax(name)
if nargin > 0 && ~strcmp(name, 'int32')
    error('The only class of integers is ''int32''.');
end
y = int32(2147483647);
end

function y = intmin(name)
if nargin < 1
    name = 'int32';
end
y = -intmax(name) - 1;
end

% The logarithm may be off by a little, so the powers beside it are checked.
function p = nextpow2(x)
x = abs(x) + (x == 0);
p = round(log(x) / log(2));
p = p + (2 .^ p < x);
end

function y = deg2rad(x)
y = x * (pi / 180);
end

function y = rad2deg(x)
y = x * (180 / pi);
end

function k = sub2ind(sizes, row, col)
if any(row < 1 | row > sizes(1) | col < 1 | col > sizes(2), 'all')
    error('A row or a column in sub2ind is outside the matrix.');
end
k = row + (col - 1) * sizes(1);
end

function [row, col] = ind2sub(sizes, k)
row = k;
if nargout > 1
    col = ceil(k / sizes(1));
    row = k - (col - 1) * sizes(1);
end
end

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
if ischar(A) && down == 1
    part = A;
    A = '';
    for k = 1:across
        A = [A part];
    end
    return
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

% The terms of b take whole columns at once. Those of a feed back, and so go row by row.
function y = filter(b, a, x)
if ~isvector(b) || ~isvector(a) || a(1) == 0
    error('filter takes two vectors of coefficients, and the second cannot start with 0.');
end
if size(x, 1) == 1 && size(x, 2) > 1
    y = filter(b, a, x.').';
    return
end
b = b / a(1);
a = reshape(a / a(1), 1, []);
n = size(x, 1);
y = b(1) * x;
for k = 2:min(numel(b), n)
    y(k:n, :) = y(k:n, :) + b(k) * x(1:n-k+1, :);
end
if numel(a) > 1
    for row = 2:n
        count = min(numel(a), row) - 1;
        y(row, :) = y(row, :) - a(count+1:-1:2) * y(row-count:row-1, :);
    end
end
end

function y = polyval(p, x)
if ~isvector(p) && ~isempty(p)
    error('polyval takes a vector of coefficients first.');
end
y = zeros(size(x), 'like', x * sum(p));
for k = 1:numel(p)
    if k > 1
        y = y .* x;
    end
    y = y + p(k);
end
end

function y = newline
y = sprintf('\n');
end

function y = int2str(x)
y = num2str(round(x));
end

function y = mat2str(A)
y = '';
gap = '';
for row = A.'
    for x = row.'
        y = [y gap num2str(x, 15)];
        gap = ' ';
    end
    gap = ';';
end
if numel(A) ~= 1
    y = ['[' y ']'];
end
end

% Seconds between two readings of clock.
function y = etime(later, earlier)
year = @(t) t(1) - (t(2) < 3);
day = @(t) floor(365.25 * year(t)) + floor(30.6 * mod(t(2) + 9, 12) + 0.5) + t(3);
days = day(later) - day(earlier);
y = ((days * 24 + later(4) - earlier(4)) * 60 + later(5) - earlier(5)) * 60 + later(6) - earlier(6);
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

function y = or(a, b)
y = a | b;
end
