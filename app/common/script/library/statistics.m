% Reductions and statistics.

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

function y = rms(x, dimension)
if nargin < 2
    y = sqrt(mean(abs(x) .^ 2));
else
    y = sqrt(mean(abs(x) .^ 2, dimension));
end
end

% What sum and its like take for the lines of x, from what `options` has read.
function dimension = lines_(x, dimension, is_all)
if is_all || (dimension == 0 && size(x, 1) == 0 && size(x, 2) == 0)
    dimension = 'all';
elseif dimension == 0
    dimension = first_dimension_(x);
end
end

function n = line_length_(x, dimension)
if ischar(dimension)
    n = numel(x);
else
    n = size(x, dimension);
end
end

% x in the type that its statistics are worked out in, and a function that rounds them to its own.
function [x, rounded] = for_statistics_(x, name)
rounded = @(y) y;
own = class(x);
if strcmp(own, 'double') || strcmp(own, 'single')
    return
elseif strcmp(own, 'logical')
    x = +x;
elseif isinteger(x)
    error('%s needs floating-point values, not %s. Convert with double(…) first.', name, own);
else
    rounded = @(y) cast(y, own);
    x = single(x);
end
end

function y = squared_size_(x)
if isreal(x)
    y = x .^ 2;
else
    y = real(x) .^ 2 + imag(x) .^ 2;
end
end

function [v, middle] = var(x, w, ~, ~)
[dimension, is_all, nans] = options(3, 'all', 'omitnan includenan');
[x, rounded] = for_statistics_(x, 'var');
if nargin < 2
    w = 0;
end
[v, middle] = variance_(x, w, lines_(x, dimension, is_all), nans, 'var');
v = rounded(v);
middle = rounded(middle);
end

function [s, middle] = std(x, w, ~, ~)
[dimension, is_all, nans] = options(3, 'all', 'omitnan includenan');
[x, rounded] = for_statistics_(x, 'std');
if nargin < 2
    w = 0;
end
[v, middle] = variance_(x, w, lines_(x, dimension, is_all), nans, 'std');
s = rounded(sqrt(v));
middle = rounded(middle);
end

% The mean is taken off first. The mean of the squares less the squared mean would cancel.
function [v, middle] = variance_(x, w, dimension, nans, name)
if ischar(w)
    if ~strcmp(w, 'omitnan') && ~strcmp(w, 'includenan')
        error('The weight comes before ''%s'', as in %s(A, 0, ''all'').', w, name);
    end
    nans = strcmp(w, 'omitnan');
    w = 0;
elseif numel(w) == 0
    w = 0;
end
n = line_length_(x, dimension);
if numel(w) > 1 || (w ~= 0 && w ~= 1)
    [v, middle] = weighted_variance_(x, w, dimension, nans == 1, name);
elseif nans == 1
    middle = mean(x, dimension, 'omitnan');
    n = sum(cast(~isnan(x), 'like', x), dimension);
    v = sum(choose(isnan(x), 0, squared_size_(x - middle)), dimension) ./ max(n - 1 + w, n > 0);
else
    middle = mean(x, dimension);
    v = sum(squared_size_(x - middle), dimension) / max(n - 1 + w, n > 0);
end
end

function [v, middle] = weighted_variance_(x, w, dimension, omits, name)
if ischar(dimension) || ~isvector(w) || numel(w) ~= size(x, dimension) || ~isreal(w) || any(w < 0)
    error('The weight in %s is 0, 1, or a vector with a number of 0 or more for each cell of a line.', name);
end
w = +w(:);
if dimension == 2
    w = w.';
end
if omits
    w = choose(isnan(x), 0, w);
    x = choose(isnan(x), 0, x);
end
total = sum(w, dimension);
middle = sum(w .* x, dimension) ./ total;
v = sum(w .* squared_size_(x - middle), dimension) ./ total;
end

% As in MATLAB, NaN is left out of the statistics, and stays where it is.
function y = normalize(x, ~, ~)
[dimension, method] = options(2, 'zscore range center scale norm');
[x, rounded] = for_statistics_(x, 'normalize');
dimension = lines_(x, dimension, false);
if method == 2
    low = min(x, [], dimension);
    width = max(x, [], dimension) - low;
    y = (x - low) ./ (width + (width == 0));
elseif method == 3
    y = x - mean(x, dimension, 'omitnan');
elseif method == 4
    y = x ./ std(x, 0, dimension, 'omitnan');
elseif method == 5
    y = x ./ sqrt(sum(squared_size_(x), dimension, 'omitnan'));
else
    [deviation, middle] = std(x, 0, dimension, 'omitnan');
    y = (x - middle) ./ deviation;
end
y = rounded(y);
end

function C = cov(x, y, w, word)
given = nargin;
if given == 4
    rows = word;
elseif given == 3 && ischar(w)
    rows = w;
    given = 2;
elseif given == 2 && ischar(y)
    rows = y;
    given = 1;
else
    rows = 'includenan';
end
if given == 2 && numel(y) == 1 && (numel(x) ~= 1 || y == 0 || y == 1)
    w = y;
    given = 1;
elseif given < 3
    w = 0;
end
if numel(w) ~= 1 || (w ~= 0 && w ~= 1)
    error('The weight in cov is 0 or 1.');
end
if ~strcmp(rows, 'includenan') && ~strcmp(rows, 'omitrows')
    error('cov takes ''includenan'' or ''omitrows'', not ''%s''.', rows);
end
if given > 1
    x = side_by_side_(x, y, 'cov');
end
[x, rounded] = for_statistics_(x, 'cov');
C = rounded(covariance_(x, w, strcmp(rows, 'omitrows')));
end

function x = side_by_side_(x, y, name)
if numel(x) ~= numel(y)
    error('The two arguments of %s must have the same number of cells.', name);
end
x = [x(:), y(:)];
end

function C = covariance_(x, w, omits_rows)
if size(x, 1) == 1 || size(x, 1) + size(x, 2) == 0
    x = x(:);
end
if omits_rows
    x = x(~any(isnan(x), 2), :);
end
n = size(x, 1);
x = x - mean(x, 1);
C = x' * x / max(n - 1 + w, n > 0);
end

function R = corrcoef(x, y, name, rows)
if nargin == 3
    rows = name;
    name = y;
end
if nargin < 3
    rows = 'all';
elseif ~(strcmp(name, 'Rows') || strcmp(name, 'rows')) || ~(strcmp(rows, 'all') || strcmp(rows, 'complete'))
    error('The only option of corrcoef is ''Rows'', with ''all'' or ''complete''.');
end
if nargin == 2 || nargin == 4
    x = side_by_side_(x, y, 'corrcoef');
end
[x, rounded] = for_statistics_(x, 'corrcoef');
C = covariance_(x, 0, strcmp(rows, 'complete'));
d = sqrt(real(diag(C)));
R = C ./ (d .* d.');
% Rounding must take no coefficient past 1, nor one on the diagonal from it. Since the test is
% in doubt there, the diagonal keeps its allowance for libraries that leave it as it comes.
R = R ./ max(abs(R), 1);
k = counting_(numel(d));
R = rounded(choose(k == k.' & abs(R - 1) > 0, 1, R));
end

% 1:n in float64, whatever --dtype makes of a range.
function k = counting_(n)
k = scan(spread(1, 1, n), 2, 'sum');
end

% Unlike isequal of the sizes, this does not make an expression a script.
function y = same_size_(a, b)
y = size(a, 1) == size(b, 1) && size(a, 2) == size(b, 2);
end

function y = dot(a, b, ~)
dimension = options(3);
if nargin < 3 && isvector(a) && isvector(b) && numel(a) == numel(b)
    a = a(:);
    b = b(:);
end
if ~same_size_(a, b)
    error('dot takes two matrices of one size, or two vectors of one length.');
end
[a, rounded] = for_statistics_(a, 'dot');
y = rounded(sum(conj(a) .* for_statistics_(b, 'dot'), lines_(a, dimension, false)));
end

function c = cross(a, b, ~)
dimension = options(3);
if dimension == 0 && isvector(a) && isvector(b) && size(a, 1) ~= size(b, 1)
    a = a(:).';
    b = b(:).';
end
if dimension == 0
    dimension = 1 + (size(a, 1) ~= 3);
end
if ~same_size_(a, b) || size(a, dimension) ~= 3
    error('cross takes two matrices of one size, whose columns or rows have 3 cells.');
end
c = circshift(a, -1, dimension) .* circshift(b, 1, dimension) - ...
    circshift(a, 1, dimension) .* circshift(b, -1, dimension);
end

function y = vecnorm(x, p, ~)
dimension = options(3);
if nargin < 2
    p = 2;
elseif ischar(p) || numel(p) ~= 1 || ~isreal(p) || ~(p > 0)
    error('The norm in vecnorm is a number above 0, or Inf.');
end
[x, rounded] = for_statistics_(x, 'vecnorm');
dimension = lines_(x, dimension, false);
if p == 1 || numel(x) == 0
    y = sum(abs(x), dimension);
elseif p == 2
    y = lengths(x, dimension);
elseif p == Inf
    y = max(abs(x), [], dimension, 'includenan');
else
    % Scaled by the largest cell, no power overflows.
    unit = min(max(max(abs(x), [], dimension), realmin(class(x))), realmax(class(x)) / 4);
    y = sum((abs(x) ./ unit) .^ p, dimension) .^ (1 / p) .* unit;
end
y = rounded(y);
end
