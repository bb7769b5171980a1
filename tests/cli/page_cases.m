% Scripts with pages that must do here what they do in Octave. Each starts at a line with two %
% signs, after A, which is 3×4×2, and B, which is 3×4×5.

%% sizes
a = size(A); b = size(A, 3); [c, d] = size(A); [e, f, g, h] = size(A); k = numel(A); m = ndims(A);
n = length(B); p = [isempty(A) isscalar(A) isvector(A(1, 1, :)) isrow(A(1, :, :)) iscolumn(A(:, 1, :))];
q = size(A(:, :, 1)); r = ndims(A(:, :, 2)); s = size(zeros(2, 3, 0)); t = isequal(A, A + 0);
u = isequal(A, A(:, :)); v = size(A, [1 3]); w = size(A, 4);

%% making
a = zeros(2, 3, 4); b = ones([2 1 3], 'single'); c = true(1, 1, 3); d = NaN(2, 2, 2);
e = zeros(size(A)); f = ones(2, 3, 1); g = size(rand(2, 3, 4)); h = size(randi(5, [2 3 4]));
k = zeros(2, 2, 2, 1); m = false(size(B)); n = size(randn(1, 2, 3, 'single')); p = zeros(2, 'like', A);

%% meshgrid and repmat
[x, y, z] = meshgrid(1:2, [5 6 7], [10 20]); [p, q, r] = meshgrid(1:2);
[s, t, u] = ndgrid(1:2, [5 6 7], [10 20]);
a = repmat([1 2; 3 4], 1, 1, 3); b = repmat(A, 2, 1); c = repmat(A, [1 2 2]); d = repmat(A(1, 1, :), 2);
e = repmat(7, [2 2 2]);

%% cell by cell
a = A + A; b = 2 * A - 1; c = A .* A(:, :, 1); d = B - B(1, :, :); e = B ./ (1 + B(:, 2, :) .^ 2);
f = B + B(1, 1, :); g = A(:, 1, 1) + B(1, :, 1) + B(1, 1, :); h = -A / 4; k = A > 0 & A < 0.5;
m = ~k; n = exp(A) + abs(A) .^ 2; p = max(A, 0); q = min(A, A(:, :, 2)); r = mod(B, B(2, 2, :));
s = single(A); t = complex(A, 2); u = isnan(A ./ 0 .* 0); v = cast(A * 9, 'int32');
w = logical(round(A)); x = bsxfun(@plus, A, 1:4); y = arrayfun(@(t) t * 2 + 1, A); z = real(t);

%% three indices
a = A(2, 3, 2); b = A(:, :, 2); c = A(2, :, :); d = B(:, 2, :); e = B(1:2, 2:3, 2:2:end);
f = B(end:-1:1, :, end:-1:1); g = B([3 1], [1 1 4], [5 2]); h = B(:, :, [true false true]);
k = B(2, 2, :); m = B(:, :, []); n = B([], :, :); p = B(:, :, :); q = B(end, end, end, 1);
r = B(:, [2 4 1], 2:4); s = b(:, :, [1 1]);

%% fewer indices
a = A(:); b = A(:, :); c = A(2, 7); d = A(17); e = A([1 24; 13 5]); f = A(A > 0); g = A(end);
h = A(:, end); k = A(3:7); t = B(1, :, :); m = t(t > 0); n = t([2 3 7]); p = t([2; 3]);
table = 10:10:90; q = table(1 + round(4 * (A + 1))); r = A(reshape(24:-1:1, 2, 3, 4));
s = find(A > 0.5); [u, v] = find(A > 0.5); [i, j, l] = ind2sub(size(A), s); w = sub2ind(size(A), i, j, l);
x = nnz(B > 0);

%% assigning with three indices
a = A; a(2, 3, 2) = 9; b = A; b(:, :, 1) = 7; c = B; c(2, :, :) = B(1, :, :) * 2;
d = B; d(1:2, 2:3, 2:2:end) = ones(2, 2, 2); e = B; e(2:3, :, :) = e(1:2, :, :);
f = B; f([3 1], 2, [5 2]) = [1 2; 3 4]; g = B; g(1, 1, :) = 1:5; h = B; h(:, 1, :) = ones(3, 5);
k = A; k(1:2, 1:2, :) = 2i; m = B; m(2:3, 2:3, 2:4) = m(2:3, 2:3, 2:4) + m(1:2, 2:3, 1:3);
n = B; n(:, :, :) = 1; p = B > 0; p(1:2, 1:2, 1:2) = true;

%% growing and deleting
a = A; a(:, :, 3) = ones(3, 4); b = A; b(1, 1, 4) = 5; c = A; c(5, 6, 1) = 1; d = [1 2; 3 4];
d(:, :, 2) = 9; e = []; for k = 1:3, e(:, :, k) = [k 0; 0 k]; f(k, :, :) = [1 2; 3 k]; end
g(2, 2, 2) = 1; h = B; h(:, :, [2 4]) = []; m = B; m(2, :, :) = []; n = B; n(:, 1:3, :) = [];
p = A; p(:, :, end + 1) = A(:, :, 1); q = zeros(2, 2, 0); q(:, :, end + 1) = eye(2);
q(:, :, end + 1) = 2; r = A; r(:, :, 1) = []; s(:, :, 2) = true(2); t = []; t(:, :, 1:2) = A;
u = []; u(:, :, 2) = [1 2 3];

%% assigning with fewer indices
a = A; a(A > 0) = 0; b = A; b(A > 0) = b(A > 0) * 2; c = A; c(17) = 5; d = A; d(:) = 1:24;
e = A; e(:, 6) = [7 8 9]; f = A; f([1 24]) = [5 6]; g = zeros(5, 2); g(:, 1) = B(1, 1, :);
h = zeros(3, 5); h(:, :) = B(:, 1, :); k = zeros(24, 1); k(:) = A; m = B(1, :, :); m(m < 0) = -m(m < 0);
n = A; n(A < 0) = 1:nnz(A < 0);

%% joining and reshaping
a = cat(3, A, B); b = [A, A]; c = [A; A(1, :, :)]; d = cat(3, [1 2], [3 4], [5 6]); e = cat(1, [1 2], [3 4]);
f = cat(2, A, [], A); g = cat(3, [], A); h = [A A; A A]; k = cat(3, A > 0, true(3, 4));
m = reshape(A, 6, 4); n = reshape(A, 2, 2, []); p = reshape(1:24, [2 3 4]); q = reshape(B, 3, []);
r = reshape(A(:, :), 3, 2, 4); s = reshape(A, [], 1); t = reshape(A, 1, 1, 24); u = reshape(A, size(A));
v = vertcat(A, A); w = cat(3, 1, 2, single(3));

%% permuting
a = permute(B, [1 3 2]); b = permute(B, [2 1 3]); c = permute(B, [2 3 1]); d = permute(B, [3 1 2]);
e = permute(B, [3 2 1]); f = permute(B(:, :, 1), [3 1 2]); g = permute(B(:, :, 1), [2 1]);
h = ipermute(d, [3 1 2]); k = squeeze(B(1, :, :)); m = squeeze(B(:, 1, :)); n = squeeze(B(1, 1, :));
p = squeeze(B); q = squeeze(1:3); r = pagetranspose(B > 0); s = permute(1:3, [1 3 2]);
t = permute(B(1, :, :), [4 2 3 1]);

%% reductions
a = sum(B); b = sum(B, 2); c = sum(B, 3); d = sum(B, 'all'); e = sum(B, [1 2]); f = mean(B, [1 3]);
g = sum(B, [2 3]); h = max(B); k = max(B, [], 3); m = min(B, [], 2); n = max(B, [], 'all');
p = prod(A, 3); q = mean(B(1, :, :)); r = sum(B(1, 1, :)); s = any(B > 0.9); t = all(B > -0.9, 3);
u = sum(B(:, :, 1), 3); v = B - mean(B); w = max(B, [], [1 2]); x = sum(B > 0, 3);
y = exp(B - max(B, [], 2)) ./ sum(exp(B - max(B, [], 2)), 2); z = sum(zeros(2, 3, 0), 3);

%% transforms and shifts
a = fft(B); b = fft(B, [], 2); c = fft(B, [], 3); d = fft2(B); e = ifft2(d .* d); f = ifft(a / 2);
g = fftn(B); h = real(ifftn(g)); k = fftshift(B); m = ifftshift(B, 3); n = circshift(B, 1);
p = circshift(B, 2, 3); q = circshift(B, [1 0 -1]); r = fft2(B(1, :, :)); s = ifft2(complex(B, 1));
t = [isreal(e) isreal(f) isreal(s)]; u = fft2(uint8(100 * B)); v = fft2(B > 0);

%% statistics along each dimension
a = std(B); b = var(B, 1, 3); c = median(B, 3); d = cumsum(B); e = cumsum(B, 3); f = cumprod(A, 2);
[g, h] = sort(B, 3); [k, m] = sort(B, 'descend'); [n, p] = max(B); [q, r] = min(B, [], 3);
s = diff(B); t = diff(B, 2, 3); u = vecnorm(B); v = dot(B, B + 1, 3); w = cross(A, A .^ 2);
x = unique(round(B)); y = cummax(B, 3); z = mode(round(B), 3);

%% more functions of cells, and of each page
a = atan2(A, A(:, :, 1)); b = hypot(B, 1:4); c = erf(A) + sign(A) + fix(3 * A) + rem(A, 0.3);
d = xor(A > 0, A(:, :, 2) > 0); e = nthroot(A, 3) + sinc(A) + sind(90 * A) + pow2(A); f = angle(A);
g = flip(B, 3); h = fliplr(B); k = flipud(B); m = rot90(B); n = fft(B, 8, 3); p = fft2(B, 4, 6);
q = uint8(100 * A) + 200; r = sum(q, 3); s = int64(A * 1e6); t = polyval([1 2 3], A);

%% products
a = pagemtimes(B, 'transpose', B, 'none'); b = pagemtimes(B, pagetranspose(B));
c = pagemtimes(B, A(:, :, 1)'); d = pagemtimes(A(:, :, 1)', B); e = pagemtimes(B(1, 1, :), B);
z = complex(B, B(end:-1:1, :, :)); f = pagemtimes(z, 'ctranspose', z, 'none');
g = pagemtimes(single(B), 'none', z, 'transpose'); h = pagemtimes(B(1, :, :), 'none', B(2, :, :), 'transpose');
k = pagemtimes(eye(2), [1 2; 3 4]); m = pagemtimes(B(:, 1, :), B(1, :, :));
n = pagemtimes(A(:, :, 2), 'transpose', B, 'none');

%% control, functions and printing
s = 0; for column = A, s = s + column; end
if A < 2, a = 1; end
if A < 0, b = 1; end
c = twice(A); f = @(x) x(:, :, end); d = f(A); fprintf('%.2f ', A(1:2, 1:2, :));
function y = twice(x)
y = 2 * x;
end

%% a stencil in three dimensions
U = reshape(sin(1:6 * 7 * 8), 6, 7, 8); i = 2:5; j = 2:6; k = 2:7;
for step = 1:5
    U(i, j, k) = (U(i-1, j, k) + U(i+1, j, k) + U(i, j-1, k) + U(i, j+1, k) + U(i, j, k-1) + U(i, j, k+1)) / 6;
end
