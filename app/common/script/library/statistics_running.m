% Running totals, differences and integrals.

function y = cumsum(x, ~, ~, ~)
[dimension, direction, nans] = options(2, 'reverse forward', 'omitnan includenan');
if nans == 1 && isfloat(x)
    x = choose(isnan(x), 0, x);
end
y = running_(x, dimension, direction == 1, 'sum');
end

function y = cumprod(x, ~, ~, ~)
[dimension, direction, nans] = options(2, 'reverse forward', 'omitnan includenan');
if nans == 1 && isfloat(x)
    x = choose(isnan(x), 1, x);
end
y = running_(x, dimension, direction == 1, 'prod');
end

function [y, places] = cummax(x, ~, ~, ~)
[dimension, direction, nans] = options(2, 'reverse forward', 'omitnan includenan');
y = running_extreme_(x, dimension, direction == 1, nans == 2, 'max');
if nargout > 1
    places = running_places_(y, dimension, direction == 1);
end
end

function [y, places] = cummin(x, ~, ~, ~)
[dimension, direction, nans] = options(2, 'reverse forward', 'omitnan includenan');
y = running_extreme_(x, dimension, direction == 1, nans == 2, 'min');
if nargout > 1
    places = running_places_(y, dimension, direction == 1);
end
end

function y = running_extreme_(x, dimension, reverses, includes_nan, kind)
if ~isreal(x)
    error('cum%s needs real values. Take real(…) or abs(…) first.', kind);
end
y = running_(x, dimension, reverses, kind);
if includes_nan && isfloat(x)
    y = choose(running_(isnan(x), dimension, reverses, 'max'), NaN, y);
end
end

% A running extreme comes from the place where it last changed.
function places = running_places_(y, dimension, reverses)
if dimension == 0
    dimension = first_dimension_(y);
end
n = size(y, dimension);
if reverses
    y = along_(y, dimension, n, -1, 1);
end
k = counting_(n);
if dimension == 1
    k = k.';
end
before = circshift(y, 1, dimension);
places = scan(choose(y == before | (isnan(y) & isnan(before)), 1, k), dimension, 'max');
if reverses
    places = n + 1 - along_(places, dimension, n, -1, 1);
end
end

function y = running_(x, dimension, reverses, kind)
if dimension == 0
    dimension = first_dimension_(x);
end
if reverses
    n = size(x, dimension);
    y = along_(scan(along_(x, dimension, n, -1, 1), dimension, kind), dimension, n, -1, 1);
else
    y = scan(x, dimension, kind);
end
end

% The cells first:step:last of each line.
function x = along_(x, dimension, first, step, last)
if dimension == 1
    x = x(first:step:last, :);
elseif dimension == 2
    x = x(:, first:step:last);
elseif first ~= last
    error('A matrix has no cells to go along in dimension %d.', dimension);
end
end

function x = diff(x, order, ~)
given = options(3);
if nargin < 2 || numel(order) == 0
    order = 1;
elseif ischar(order) || numel(order) ~= 1 || ~(order >= 1) || order ~= floor(order)
    error('The order in diff must be a whole number, 1 or more.');
end
x = +x;
for k = 1:min(order, size(x, 1) + size(x, 2))
    dimension = given;
    if given == 0 && numel(x) == 1
        x = x([]);
        return
    elseif given == 0
        dimension = first_dimension_(x);
    end
    n = size(x, dimension);
    x = along_(x, dimension, 2, 1, n) - along_(x, dimension, 1, 1, n - 1);
end
end

function z = trapz(x, y, dimension)
if nargin < 2
    [areas, dimension] = trapezoids_(1, x, 0, 'trapz');
elseif nargin < 3 && numel(y) == 1 && numel(x) ~= 1
    [areas, dimension] = trapezoids_(1, x, y, 'trapz');
elseif nargin < 3
    [areas, dimension] = trapezoids_(x, y, 0, 'trapz');
else
    [areas, dimension] = trapezoids_(x, y, dimension, 'trapz');
end
z = sum(areas, dimension);
end

function z = cumtrapz(x, y, dimension)
if nargin < 2 || (nargin < 3 && numel(y) == 1 && numel(x) ~= 1)
    dimension = 0;
    if nargin == 2
        dimension = y;
    end
    y = x;
    x = 1;
elseif nargin < 3
    dimension = 0;
end
[areas, dimension] = trapezoids_(x, y, dimension, 'cumtrapz');
z = cumsum(areas, dimension);
if numel(y) == 0
    z = y;
elseif dimension == 1
    z = [zeros(1, size(z, 2), 'like', z); z];
else
    z = [zeros(size(z, 1), 1, 'like', z), z];
end
end

% x is the spacing, or has the positions of a line or of every cell.
function [areas, dimension] = trapezoids_(x, y, dimension, name)
if dimension == 0
    dimension = first_dimension_(y);
end
if isinteger(y)
    error('%s needs floating-point values, not %s. Convert with double(…) first.', name, class(y));
end
n = size(y, dimension);
if numel(x) ~= 1 && isvector(x) && numel(x) == n
    x = diff(x(:), 1, 1);
    if dimension == 2
        x = x.';
    end
elseif numel(x) ~= 1 && same_size_(x, y)
    x = diff(x, 1, dimension);
elseif numel(x) ~= 1
    error('%s takes a spacing, or a position for each of the %d cells of a line.', name, n);
end
areas = (along_(y, dimension, 1, 1, n - 1) + along_(y, dimension, 2, 1, n)) .* (x / 2);
end
