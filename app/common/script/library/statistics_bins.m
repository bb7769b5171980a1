% Totals and counts by bins.

function A = accumarray(subs, values, sizes, f, fill)
if nargin < 2
    error('accumarray takes subscripts and values.');
end
if nargin < 3
    sizes = [];
end
if size(subs, 2) > 2 || islogical(subs) || ~isreal(subs)
    error('The subscripts of accumarray are a column of indices, or two for rows and columns.');
end
if numel(values) ~= 1 && (numel(values) ~= size(subs, 1) || ~(isvector(values) || isempty(values)))
    error('accumarray takes one value, or a vector with one for each of the %d rows of subscripts.', size(subs, 1));
end
[bins, m, n] = bins_of_(subs, sizes);
kind = 'sum';
if nargin > 3 && strcmp(class(f), 'function_handle')
    kind = name_of(f);
elseif nargin > 3 && numel(f) > 0
    error('Argument 4 of accumarray is a function, such as @max, or [].');
end
values = values(:);
counts = tally(1, bins, m * n, 'sum');
if strcmp(kind, 'sum')
    A = sums_by_bins_(values, bins, m * n);
elseif strcmp(kind, 'mean')
    if isinteger(values)
        values = double(values);
    end
    [values, rounded] = for_statistics_(values, 'accumarray');
    A = rounded(sums_by_bins_(values, bins, m * n) ./ counts);
elseif strcmp(kind, 'numel') || strcmp(kind, 'length')
    A = counts;
elseif (strcmp(kind, 'max') || strcmp(kind, 'min')) && isreal(values)
    A = cast(tally(values, bins, m * n, kind), 'like', values);
else
    A = each_bin_(f, spread(values, numel(bins), 1), bins, counts);
end
if nargin > 4 && numel(fill) > 1
    error('accumarray fills empty bins with one number.');
elseif nargin > 4 && numel(fill) == 1
    A = choose(counts > 0, A, fill);
elseif ~strcmp(kind, 'sum')
    A = choose(counts > 0, A, false);
end
A = reshape(A, n, m).';
end

% The bins count along the rows of the m×n result.
function [bins, m, n] = bins_of_(subs, sizes)
if isinteger(subs)
    most = choose(subs >= 1, double(subs), Inf);
else
    most = choose(subs == max(floor(subs), 1), subs, Inf);
end
m = 0;
n = double(size(subs, 2) == 1);
if numel(subs) > 0
    most = on_host(max(most, [], 1));
    m = double(most(1));
end
if numel(subs) > 0 && size(subs, 2) == 2
    n = double(most(2));
end
if m + n == Inf
    error('Every subscript of accumarray must be a whole number, 1 or more.');
end
if numel(sizes) > 0
    if numel(sizes) ~= 2 || (size(subs, 2) == 1 && sizes(1) ~= 1 && sizes(2) ~= 1)
        error('The size in accumarray is [n 1] or [1 n], or [rows cols] for two columns of subscripts.');
    end
    if (size(subs, 2) == 1 && sizes(1) * sizes(2) < m) || (size(subs, 2) == 2 && (sizes(1) < m || sizes(2) < n))
        error('A subscript of accumarray is past the size that was given.');
    end
    m = double(sizes(1));
    n = double(sizes(2));
end
bins = subs;
if size(subs, 2) == 2
    bins = (double(subs(:, 1)) - 1) * n + double(subs(:, 2));
end
end

function A = sums_by_bins_(values, bins, count)
A = tally(real(values), bins, count, 'sum');
if ~isreal(values)
    A = complex(A, tally(imag(values), bins, count, 'sum'));
end
end

% Any other function is called for one bin after another.
function A = each_bin_(f, values, bins, counts)
[~, places] = in_order(bins, 1, false);
values = values(places, :);
counts = on_host(counts);
A = false(numel(counts), 1);
done = 0;
for k = 1:numel(counts)
    if counts(k) > 0
        y = f(values(done+1:done+counts(k), :));
        if numel(y) ~= 1
            error('The function in accumarray must give one number for each bin.');
        end
        if done == 0
            A = cast(A, 'like', y);
        end
        A(k) = y;
        done = done + counts(k);
    end
end
end

function [counts, edges, bins] = histcounts(x, a, b, c, d, e)
if ~isreal(x)
    error('histcounts needs real values. Take real(…) or abs(…) first.');
end
edges = [];
count = [];
width = [];
limits = [];
scaling = 'count';
first = 2;
if nargin > 1 && ~ischar(a)
    first = 3;
    if numel(a) == 1
        count = a;
    elseif numel(a) == 0
        error('histcounts takes a number of bins, or two or more edges.');
    else
        edges = a;
    end
end
for k = first:2:nargin
    if k == nargin
        error('The options of histcounts come in pairs of a name and a value.');
    elseif k == 2
        [name, value] = deal(a, b);
    elseif k == 3
        [name, value] = deal(b, c);
    elseif k == 4
        [name, value] = deal(c, d);
    else
        [name, value] = deal(d, e);
    end
    switch name
        case 'BinEdges'
            edges = value;
        case 'NumBins'
            count = value;
        case 'BinWidth'
            width = value;
        case 'BinLimits'
            limits = value;
        case 'Normalization'
            scaling = value;
        otherwise
            error('histcounts takes ''BinEdges'', ''NumBins'', ''BinWidth'', ''BinLimits'' and ''Normalization'', not ''%s''.', name);
    end
end
if numel(edges) == 0
    edges = chosen_edges_(x, count, width, limits);
elseif ~isvector(edges) || numel(edges) < 2 || ~isreal(edges) || ~rises(edges)
    error('The edges in histcounts must be a vector of two or more numbers that do not fall.');
end
edges = reshape(edges, 1, numel(edges));
[counts, bins] = between(x, edges);
switch scaling
    case 'count'
    case 'probability'
        counts = counts / numel(x);
    case 'percentage'
        counts = 100 * counts / numel(x);
    case 'countdensity'
        counts = counts ./ diff(double(edges));
    case 'pdf'
        counts = counts ./ diff(double(edges)) / numel(x);
    case 'cumcount'
        counts = cumsum(counts, 2);
    case 'cdf'
        counts = cumsum(counts, 2) / numel(x);
    otherwise
        error('histcounts has no normalization ''%s''.', scaling);
end
end

% MATLAB's choice: bins of a round width that start at a multiple of it, unless limits are given.
function edges = chosen_edges_(x, count, width, limits)
if numel(count) > 1 || (numel(count) == 1 && ~(count >= 1 && count == floor(count) && count < Inf))
    error('The number of bins in histcounts must be a whole number, 1 or more.');
elseif numel(width) > 1 || (numel(width) == 1 && ~(width > 0 && width < Inf))
    error('The width of a bin in histcounts must be a number above 0.');
elseif numel(limits) > 0 && (numel(limits) ~= 2 || ~(limits(1) <= limits(2)) || ~all(isfinite(limits)))
    error('The limits in histcounts must be two finite numbers, the lower first.');
end
if ~isa(x, 'single')
    x = double(x);
end
if numel(limits) > 0
    x = choose(x >= limits(1) & x <= limits(2), x, NaN);
    ends = on_host(double(limits));
elseif numel(x) > 0
    x = choose(isinf(x), NaN, x);
    ends = on_host(double([min(x, [], 'all'), max(x, [], 'all')]));
else
    ends = NaN(1, 2);
end
low = ends(1);
high = ends(2);
if isnan(low)
    [left, width, count] = deal(0, max([width, 1 - numel(width)]), max([count, 1]));
elseif numel(width) == 1
    left = low;
    if numel(limits) == 0
        left = min(width * floor(low / width), low);
    end
    count = max(ceil((high - left) / width), 1);
elseif numel(limits) > 0 && numel(count) == 1
    [left, width] = deal(low, (high - low) / count);
else
    [left, width, count] = round_bins_(x, low, high, count, numel(limits) > 0);
end
count = double(on_host(count));
edges = double(on_host(left)) + double(on_host(width)) * (counting_(count + 1) - 1);
if numel(limits) > 0
    edges = [low, edges(2:count), high];
else
    edges = cast([edges(1:count), max(edges(count + 1), high)], 'like', x);
end
end

function [left, width, count] = round_bins_(x, low, high, count, is_limited)
range = high - low;
spacing = double(eps(cast(max(abs(low), abs(high)), 'like', x)));
if numel(count) == 1
    rough = range / count;
elseif range <= 50 && spacing < 0.5 && ~any(abs(x - round(x)) > 0, 'all')
    left = floor(low + 0.5) - 0.5; % a bin for each whole number
    [width, count] = deal(1, max(ceil(high - 0.5) + 0.5 - left, 1));
    return
else % Scott's rule
    rough = on_host(3.5 * double(std(x, 0, 'all', 'omitnan')) / nnz(~isnan(x)) ^ (1 / 3));
end
rough = max(rough, spacing);
if is_limited
    count = max(ceil(range / max(rough, range / 65536)), 1);
    [left, width] = deal(low, range / count);
elseif range <= sqrt(spacing) % the cells are as good as equal
    count = max([count, 1]);
    margin = max(1, ceil(count * spacing)) / 4;
    left = floor(2 * (low - margin)) / 2;
    width = (ceil(2 * (high + margin)) / 2 - left) / count;
elseif numel(count) == 0
    unit = power_of_ten_(rough);
    share = rough / unit;
    width = unit * (1 + (share >= 1.5) + (share >= 2.5) + 2 * (share >= 4) + 5 * (share >= 7.5));
    left = min(width * floor(low / width), low);
    count = max(ceil((high - left) / width), 1);
else
    unit = power_of_ten_(rough);
    width = unit * floor(rough / unit);
    left = min(width * floor(low / width), low);
    % The roundest width with which the last bin has the largest cell
    least = (high - left) / count;
    if count > 1
        unit = power_of_ten_((high - left) / (count - 1) - least);
        width = unit * ceil(least / unit);
    else
        width = max(width, least);
    end
end
end

% The largest that is not above x. The logarithm may be off by a little.
function p = power_of_ten_(x)
p = 10 ^ round(log(x) / log(10));
p = p / (1 + 9 * (p > x));
end
