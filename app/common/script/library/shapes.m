% Sizes, indices, and rearranging.

function y = isempty(x)
y = length(x) == 0;
end

function y = isscalar(x)
y = numel(x) == 1;
end

function y = isvector(x)
y = ismatrix(x) && (size(x, 1) == 1 || size(x, 2) == 1);
end

function y = isrow(x)
y = ismatrix(x) && size(x, 1) == 1;
end

function y = iscolumn(x)
y = ismatrix(x) && size(x, 2) == 1;
end

function y = isequal(a, b, c)
if ischar(a) || ischar(b)
    y = strcmp(a, b);
else
    y = size(a, 1) == size(b, 1) && size(a, 2) == size(b, 2) && size(a, 3) == size(b, 3) && ...
        nnz(a ~= b) == 0;
end
y = y && (nargin < 3 || isequal(a, c));
end

function y = ismatrix(x)
y = size(x, 3) == 1;
end

function k = sub2ind(sizes, row, col, page)
sizes = [sizes 1];
if nargin < 4
    page = 1;
    sizes = [sizes(1), sizes(2) * sizes(3), 1];
end
if any(row < 1 | row > sizes(1) | col < 1 | col > sizes(2) | page < 1 | page > sizes(3), 'all')
    error('A row, a column or a page in sub2ind is outside the matrix.');
end
k = row + (col - 1 + (page - 1) * sizes(2)) * sizes(1);
end

function [row, col, page] = ind2sub(sizes, k)
row = k;
if nargout > 1
    col = ceil(k / sizes(1));
    row = k - (col - 1) * sizes(1);
end
if nargout > 2
    page = ceil(col / sizes(2));
    col = col - (page - 1) * sizes(2);
end
end

function A = repmat(A, down, across, pages)
if nargin < 3 && numel(down) > 3
    error('repmat is given %d counts, but more than three dimensions are not supported.', numel(down));
elseif nargin < 3 && numel(down) == 3
    A = repmat(A, down(1), down(2), down(3));
    return
elseif nargin < 3
    across = down(end);
    down = down(1);
end
if nargin < 4
    pages = 1;
end
if pages ~= 1 || ~ismatrix(A)
    [m, n, p] = size(A);
    A = A(again_(m, down), again_(n, across), again_(p, pages));
    return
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
    A = named_as(reshape(spread(A(:), m * n, across), m, n * across), A);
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

% The indices from 1 to n, so many times.
function k = again_(n, times)
if times == 1
    k = 1:n;
elseif n == 1
    k = ones(1, times);
else
    k = mod(0:n*times-1, n) + 1;
end
end

% The dimension along which sum and its like work, unless they are told another.
function dimension = first_dimension_(x)
dimension = 1 + (size(x, 1) == 1 && numel(x) ~= 1) * (1 + (size(x, 2) == 1));
end

function A = repelem(A, down, across)
if nargin > 2
    A = A(each_again_(size(A, 1), down), each_again_(size(A, 2), across), :);
elseif isrow(A)
    A = A(:, each_again_(numel(A), down));
elseif iscolumn(A)
    A = A(each_again_(numel(A), down), :);
else
    error('repelem of a matrix takes counts for its rows and for its columns.');
end
end

% The numbers up to n, each as often as its count says.
function index = each_again_(n, counts)
counts = double(counts);
if ~(isscalar(counts) || numel(counts) == n) || any(counts < 0 | counts ~= floor(counts), 'all')
    error('repelem takes one count, or one for each element. They are whole numbers, 0 or more.');
elseif isscalar(counts)
    index = reshape(repmat(1:n, counts, 1), 1, n * counts);
else
    index = 1 + sum((1:sum(counts(:))) > cumsum(counts(:)), 1);
end
end
