% Sorting, and what follows from it.

function [y, places] = sort(x, ~, ~)
[dimension, direction] = options(2, 'descend ascend');
if dimension == 0
    dimension = first_dimension_(x);
end
if ~isreal(x)
    [y, places] = sort_complex_(x, dimension, direction == 1);
elseif nargout > 1
    [y, places] = in_order(x, dimension, direction == 1);
else
    y = in_order(x, dimension, direction == 1);
end
end

% By magnitude, and then by angle: a stable sort keeps the order of the one before it. Round a circle,
% the angle rises with the real part below the axis and then falls with it, which needs no rounding.
function [y, places] = sort_complex_(x, dimension, descends)
is_upper = imag(x) >= 0;
[~, places] = in_order(choose(is_upper, -real(x), real(x)), dimension, descends);
places = sorted_again_(is_upper, places, dimension, descends);
places = sorted_again_(choose(isnan(x), NaN, abs(x)), places, dimension, descends);
y = picked_along_(x, places, dimension);
end

function places = sorted_again_(keys, places, dimension, descends)
[~, again] = in_order(picked_along_(keys, places, dimension), dimension, descends);
places = picked_along_(places, again, dimension);
end

function x = picked_along_(x, places, dimension)
[m, n] = size(x);
if dimension == 1
    x = x(places + (counting_(n) - 1) * m);
elseif dimension == 2
    x = x(counting_(m).' + (places - 1) * m);
end
end

function y = median(x, ~, ~)
[dimension, is_all, nans] = options(2, 'all', 'omitnan includenan');
[x, is_turned] = as_rows_(x, lines_(x, dimension, is_all));
n = size(x, 2);
if n == 0
    y = cast(mean(x, 2), 'like', x);
elseif nans == 1 && isfloat(x)
    y = median_of_numbers_(sort(x, 2));
else
    x = sort(x, 2);
    y = middle_of_(x(:, floor((n + 1) / 2):floor(n / 2) + 1));
    if isfloat(x)
        y = choose(isnan(x(:, n)), x(:, n), y);
    end
end
if is_turned
    y = y.';
end
end

% The lines of x as rows, which are the quicker to sort.
function [x, is_turned] = as_rows_(x, dimension)
is_turned = ~ischar(dimension) && dimension == 1;
if ischar(dimension)
    x = reshape(x.', 1, numel(x));
elseif is_turned
    x = x.';
elseif dimension > 2
    error('A matrix has no cells to go along in dimension %d.', dimension);
end
end

% Of the one or two cells in each row.
function y = middle_of_(x)
if size(x, 2) == 1 || islogical(x)
    y = x(:, end);
elseif isinteger(x)
    % From the number between them that is nearest to zero, no step saturates, and a half is
    % rounded away from zero.
    base = min(max(x(:, 1), 0), x(:, 2));
    y = base + ((x(:, 1) - base) + (x(:, 2) - base)) / 2;
else
    y = mean(x, 2);
end
end

% Of sorted rows, which end in their NaN.
function y = median_of_numbers_(x)
count = sum(double(~isnan(x)), 2);
k = counting_(size(x, 2));
lower = max(choose(2 * k <= count + 1, x, x(:, 1)), [], 2);
upper = max(choose(2 * k <= count + 2, x, x(:, 1)), [], 2);
y = mean([lower, upper], 2);
end

function y = prctile(x, p, ~)
[dimension, is_all] = options(3, 'all');
if ischar(p) || ~isvector(p) || ~isreal(p) || ~all(p >= 0 & p <= 100)
    error('The percentages in prctile are a vector of numbers from 0 to 100.');
elseif ~isreal(x)
    error('prctile needs real values. Take real(…) or abs(…) first.');
end
is_list = isvector(x) && dimension == 0 && ~is_all;
[x, rounded] = for_statistics_(x, 'prctile');
[x, is_turned] = as_rows_(x, lines_(x, dimension, is_all));
if numel(x) == 0
    y = spread(cast(NaN, 'like', x), size(x, 1), numel(p));
else
    y = named_as(percentiles_(sort(x, 2), double(p(:).')), x);
end
if is_list
    y = reshape(y, size(p, 1), size(p, 2));
elseif is_turned || is_all
    y = y.';
end
y = rounded(y);
end

% Of sorted rows, which end in their NaN. Cell k of n numbers stands at 100 (k - 1/2) / n percent.
function y = percentiles_(x, p)
m = size(x, 1);
count = max(sum(double(~isnan(x)), 2), 1);
place = min(max((p .* count + 50) / 100, 1), count);
% The factor keeps a whole place clear of the jump, so that no index is in doubt.
below = floor(place * (1 + 2 ^ -46));
share = max(place - below, 0);
a = reshape(x(counting_(m).' + (below - 1) * m), m, numel(p));
b = reshape(x(counting_(m).' + min(below, count - 1) * m), m, numel(p));
y = choose(share == 0 | a == b, a, (1 - share) .* a + share .* b);
end

% A stable sort by each column, from the one that matters least.
function [y, places] = sortrows(x, columns, direction)
[m, n] = size(x);
if nargin < 3
    direction = 'ascend';
end
if nargin == 2 && ischar(columns)
    direction = columns;
end
if nargin < 2 || (nargin == 2 && ischar(columns))
    columns = 1:n;
elseif ischar(columns) || ~all(abs(columns) >= 1 & abs(columns) <= n & columns == fix(columns), 'all')
    error('The columns in sortrows are whole numbers from 1 to %d, negative to descend.', n);
end
if ~strcmp(direction, 'ascend') && ~strcmp(direction, 'descend')
    error('The direction in sortrows is ''ascend'' or ''descend''.');
end
places = counting_(m).';
for k = numel(columns):-1:1
    if strcmp(direction, 'descend') || (nargin < 3 && columns(k) < 0)
        [~, again] = sort(x(places, abs(columns(k))), 1, 'descend');
    else
        [~, again] = sort(x(places, abs(columns(k))), 1);
    end
    places = places(again, :);
end
y = x(places, :);
end

% The last cell of a run of equal ones is as far from the run's start as the run is long.
function [y, count] = mode(x, ~)
[dimension, is_all] = options(2, 'all');
[x, is_turned] = as_rows_(x, lines_(x, dimension, is_all));
[m, n] = size(x);
if n == 0
    y = cast(mean(x, 2), 'like', x);
    count = spread(0, m, 1);
else
    x = sort(x, 2);
    k = counting_(n);
    starts = [true(m, 1), x(:, 2:n) ~= x(:, 1:n-1)];
    [count, last] = max(k + 1 - scan(choose(starts, k, 0), 2, 'max'), [], 2);
    y = named_as(reshape(x(counting_(m).' + (last - 1) * m), m, 1), x);
    count = choose(isnan(y), 0, count);
end
if is_turned
    y = y.';
    count = count.';
end
end

function [y, first, groups] = unique(x, order)
if nargin > 1 && ~strcmp(order, 'sorted') && ~strcmp(order, 'stable')
    error('The only options of unique are ''sorted'' and ''stable''.');
end
is_row = size(x, 1) == 1;
is_stable = nargin > 1 && strcmp(order, 'stable');
n = numel(x);
if nargout > 1 || is_stable
    [y, places] = sort(x(:), 1);
else
    y = sort(reshape(x.', n, 1), 1);
end
starts = [true(min(n, 1), 1); y(2:n, :) ~= y(1:n-1, :)];
kept = reshape(find(starts), [], 1);
y = y(kept, :);
if nargout > 1 || is_stable
    first = places(kept, :);
    groups = scan(double(starts), 1, 'sum');
    if is_stable
        [first, by_place] = sort(first, 1);
        y = y(by_place, :);
        [~, numbers] = sort(by_place, 1);
        groups = numbers(groups, :);
    end
    groups(places, :) = groups;
end
if is_row
    y = y.';
end
end
