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
    % The half of their distance is rounded away from zero, as their mean would be.
    y = choose(x(:, 1) < 0 & x(:, 2) > 0, (x(:, 1) + x(:, 2)) / 2, ...
               choose(x(:, 2) > 0, x(:, 1) + (x(:, 2) - x(:, 1)) / 2, ...
                      x(:, 2) + (x(:, 1) - x(:, 2)) / 2));
else
    y = mean(x, 2);
end
end

% Of sorted rows, which end in their NaN.
function y = median_of_numbers_(x)
count = sum(double(~isnan(x)), 2);
k = counting_(size(x, 2));
lower = max(choose(k == floor((count + 1) / 2), x, NaN), [], 2);
upper = max(choose(k == floor(count / 2) + 1, x, NaN), [], 2);
y = mean([lower, upper], 2);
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
    y = reshape(x(counting_(m).' + (last - 1) * m), m, 1);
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
