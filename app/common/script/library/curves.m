% Curves that are given by samples.

% The columns are scaled alike, since powers of x may differ by many orders of magnitude.
function p = polyfit(x, y, degree)
if numel(x) ~= numel(y) || numel(x) <= degree
    error('polyfit takes as many x as y, and more of them than the degree.');
end
V = x(:) .^ (degree:-1:0);
scale = max(abs(V), [], 1);
p = ((V ./ scale) \ y(:)).' ./ scale;
end

% Each point finds its interval by bisection, all points at once.
function y = interp1(x, v, at, method, outside)
if nargin > 3 && ~strcmp(method, 'linear')
    error('The only method of interp1 is ''linear''.');
end
n = numel(x);
is_vector = isvector(v);
if is_vector
    v = v(:);
end
if n < 2 || size(v, 1) ~= n
    error('interp1 takes two or more points, and a value or a row for each.');
end
x = x(:);
if x(1) > x(n)
    x = x(n:-1:1);
    v = v(n:-1:1, :);
end
if ~all(x(2:n) > x(1:n-1))
    error('The points of interp1 must rise or fall throughout.');
end
q = at(:);
k = ones(size(q));
for step = 2 .^ (nextpow2(n)-1:-1:0)
    next = min(k + step, n - 1);
    k = choose(x(next) <= q, next, k);
end
share = (q - x(k)) ./ (x(k + 1) - x(k));
y = (1 - share) .* v(k, :) + share .* v(k + 1, :);
if nargin < 5
    outside = NaN;
end
if ~strcmp(outside, 'extrap')
    y = choose(q < x(1) | q > x(n), outside, y);
end
if is_vector
    y = reshape(y, size(at));
end
end

function [across, down] = gradient(F, x, y)
if nargin < 2
    x = 1;
end
if nargin < 3
    y = x;
end
if iscolumn(F)
    across = gradient(F.', x).';
    return
end
n = size(F, 2);
after = [2:n n];
before = [1 1:n-1];
if isscalar(x)
    across = (F(:, after) - F(:, before)) ./ ((after - before) * x);
elseif numel(x) == n
    across = (F(:, after) - F(:, before)) ./ reshape(x(after) - x(before), 1, n);
else
    error('gradient takes a spacing, or a point for each value.');
end
if nargout > 1
    down = gradient(F.', y).';
end
end

function L = del2(U, across, down)
if nargin < 2
    across = 1;
end
if nargin < 3
    down = across;
end
if ~isscalar(across) || ~isscalar(down) || ~isfloat(U)
    error('del2 takes floating point, and one number for each spacing.');
end
L = (bend_(U) / down ^ 2 + bend_(U.').' / across ^ 2) / 4;
end

% Second differences down the columns, continued in a straight line to both ends.
function D = bend_(U)
n = size(U, 1);
if n < 3
    D = zeros(size(U), 'like', U);
    return
end
D = diff(U, 2, 1);
if n == 3
    D = [D; D; D];
else
    D = [2 * D(1, :) - D(2, :); D; 2 * D(end, :) - D(end - 1, :)];
end
end
